// A draft is kept on the server as it is typed. The browser may be a shared one, so nothing is left in it.
const form = document.getElementById("draft");
const status = document.getElementById("kept");
let kept = form?.elements.text.value;
let timer, sending;

async function keep() {
  const text = form.elements.text.value;
  if (text === kept || sending || form.ariaBusy) return;
  sending = true;
  const request = { method: "POST", body: new FormData(form), signal: AbortSignal.timeout(10_000) };
  const answer = await fetch(`${location.pathname}/typed`, request).catch(() => null);
  sending = false;
  if (answer?.ok) kept = text;
  status.textContent = status.dataset[answer?.ok ? "kept" : "failed"];
  if (form.elements.text.value === kept) delete form.dataset.unsaved;
  else later(answer?.ok ? 500 : 5000);
}

function later(delay) {
  timer ??= setTimeout(() => ((timer = null), keep()), delay);
}

form?.addEventListener("input", () => {
  form.dataset.unsaved = status.textContent = "";
  later(500);
});
form?.addEventListener("focusout", ({ relatedTarget }) => relatedTarget?.form !== form && keep());
