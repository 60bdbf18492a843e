"use strict";

document.documentElement.classList.add("live");

document.addEventListener("click", async ({ target }) => {
  if (target.closest("[data-back]")) history.back();
  const copy = target.closest("[data-copy]");
  if (copy) {
    const source = document.getElementById(copy.dataset.copy);
    source.select();
    await navigator.clipboard?.writeText(source.value).then(() => (copy.textContent = "Copied"), () => {});
  }
});

// A slow form says what it is doing, and is not sent twice.
document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!submitter?.dataset.busy || event.defaultPrevented) return;
  if (form.ariaBusy) return event.preventDefault();
  const label = submitter.textContent;
  form.ariaBusy = "true";
  submitter.textContent = submitter.dataset.busy;
  addEventListener("pageshow", () => ((form.ariaBusy = null), (submitter.textContent = label)), { once: true });
});
