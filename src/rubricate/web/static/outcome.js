"use strict";

// The form is sent in the background and its answer shown below it, so that the chosen files stay chosen.
const form = document.querySelector("[data-outcome]");
const outcome = document.getElementById("outcome");

function problem(text) {
  for (const details of form.querySelectorAll("[data-on-error]")) details.open = true;
  return [Object.assign(document.createElement("p"), { className: "notice problem", role: "alert", textContent: text })];
}

async function answer(submitter) {
  try {
    const response = await fetch(form.action, { method: "POST", body: new FormData(form, submitter) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (response.ok) return page.getElementById("outcome").children;
    return problem(page.querySelector("[role=alert], .message")?.textContent ?? `The server refused (${response.status}).`);
  } catch {
    return problem("That did not get through. Check that rubricate is running, choose the files again, and retry.");
  }
}

form?.addEventListener("submit", async (event) => {
  if (event.submitter?.matches("[data-download]")) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const done = showBusy(form, form.querySelector("[data-busy]"));
  outcome.replaceChildren(...(await answer(event.submitter)));
  done();
  document.querySelector("main > .notice")?.remove();
  outcome.focus({ preventScroll: true });
  outcome.scrollIntoView({ block: "nearest" });
});

// An answer that was for other choices must not stay on show.
if (form?.dataset.outcome === "fleeting") {
  form.addEventListener("change", ({ target }) => {
    if (outcome.children.length && target.matches("[type=checkbox], [type=radio]")) form.requestSubmit();
  });
  form.addEventListener("input", () => outcome.querySelectorAll("[data-download]").forEach((button) => button.remove()));
}

const zone = form?.querySelector(".drop");
if (zone) {
  addEventListener("dragover", (event) => (event.preventDefault(), zone.classList.add("over")));
  addEventListener("dragleave", () => zone.classList.remove("over"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    if (!event.dataTransfer.files.length) return;
    zone.querySelector("input").files = event.dataTransfer.files;
    form.requestSubmit();
  });
}
