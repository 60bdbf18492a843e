"use strict";

document.documentElement.classList.add("live");

// In an LMS's frame a browser may allow cookies and refuse storage. What would be stored then lasts as long as the page.
for (const name of ["localStorage", "sessionStorage"]) {
  try {
    window[name].length;
  } catch {
    const value = Object.create({
      forgetful: true,
      getItem: (key) => (Object.hasOwn(value, key) ? value[key] : null),
      setItem: (key, item) => void (value[key] = String(item)),
      removeItem: (key) => void delete value[key],
    });
    Object.defineProperty(window, name, { value });
  }
}

document.addEventListener("click", async (event) => {
  const { target } = event;
  if (target.closest("[data-back]")) history.back();
  const question = target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  const copy = target.closest("[data-copy]");
  if (copy) {
    const source = document.getElementById(copy.dataset.copy);
    source.select();
    await navigator.clipboard?.writeText(source.value).then(() => (copy.textContent = "Copied"), () => {});
  }
});

function showBusy(form, button) {
  const label = button.textContent;
  form.ariaBusy = "true";
  button.textContent = button.dataset.busy;
  return () => ((form.ariaBusy = null), (button.textContent = label));
}

// A slow form says what it is doing, and is not sent twice.
document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented) return;
  delete form.dataset.unsaved;
  if (!submitter?.dataset.busy) return;
  if (form.ariaBusy) return event.preventDefault();
  addEventListener("pageshow", showBusy(form, submitter), { once: true });
});

// Leaving a long form asks first. Its title alone is not worth asking about.
document.addEventListener("input", ({ target }) => {
  if (target.name !== "title" && target.form?.matches("[data-guarded]")) target.form.dataset.unsaved = "";
});
addEventListener("beforeunload", (event) => document.querySelector("[data-unsaved]") && event.preventDefault());
