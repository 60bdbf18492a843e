// A draft is kept on the server as it is typed. The browser may be a shared one, so nothing is left in it.
const form = document.getElementById("draft");
const status = document.getElementById("kept");
const keepThis = document.getElementById("keep-this");
let kept = form?.elements.text.defaultValue;
let seen = status?.dataset.version;
let timer, sending, unanswered;

async function keep() {
  // A text whose answer was lost may be on the server. It goes again first, or it would look like another window's.
  const text = unanswered ?? form.elements.text.value;
  if (sending || form.ariaBusy || !keepThis.hidden) return;
  if (text === kept) return void delete form.dataset.unsaved;
  sending = true;
  const body = new FormData(form);
  body.set("text", text);
  body.set("seen", seen);
  const request = { method: "POST", body, signal: AbortSignal.timeout(10_000) };
  const answer = await fetch(`${location.pathname}/typed`, request).catch(() => null);
  const keeping = answer?.ok ? await answer.json().catch(() => null) : null;
  sending = false;
  unanswered = keeping || (answer?.status >= 400 && answer.status < 500) ? null : text;
  if (keeping) [seen, kept, keepThis.hidden] = [keeping.version, keeping.kept ? text : null, keeping.kept];
  status.textContent = status.dataset[keeping ? (keeping.kept ? "kept" : "crossed") : "failed"];
  if (keeping && form.elements.text.value === kept) delete form.dataset.unsaved;
  else later(keeping ? 500 : 5000);
}

function later(delay) {
  timer ??= setTimeout(() => ((timer = null), keep()), delay);
}

function changed() {
  form.dataset.unsaved = "";
  if (keepThis.hidden) status.textContent = "";
  later(500);
}

if (form?.elements.text.value !== kept) changed(); // on a slow network, they may begin before this script comes
form?.addEventListener("input", changed);
form?.addEventListener("focusout", ({ relatedTarget }) => relatedTarget?.form !== form && keep());
keepThis?.addEventListener("click", () => {
  keepThis.hidden = true;
  form.elements.text.focus();
  keep();
});
