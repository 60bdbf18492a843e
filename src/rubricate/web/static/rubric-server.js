// The server draws the editor, so that its rules are in one place.
const editor = () => document.getElementById("editor");
export const form = editor().closest("form");

// A large grid has more fields than a form may send, so they go as one.
form.addEventListener("formdata", ({ formData }) => {
  const own = new Set([...editor().querySelectorAll("[name]")].map(({ name }) => name));
  const packed = new URLSearchParams([...formData].filter(([name]) => own.has(name)));
  for (const name of own) formData.delete(name);
  formData.set("editor", packed);
});

async function drawn(fields) {
  const body = new FormData(form);
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  const unreachable = () => Promise.reject(new Error("The server cannot be reached. Your grid is still here, so try again."));
  const answer = await fetch("/rubric-editor", { method: "POST", body, headers: { Accept: "application/json" } }).catch(unreachable);
  if (!answer.ok) throw new Error((await answer.json().catch(unreachable)).detail);
  return new DOMParser().parseFromString(await answer.text(), "text/html").getElementById("editor");
}

let latest = 0;

// Changes the grid's shape, or replaces it. Nothing can be typed meanwhile, since it would be lost.
export async function redraw(fields) {
  const old = editor();
  latest += 1;
  old.inert = true;
  try {
    const fresh = await drawn(fields);
    old.replaceWith(fresh);
    form.dataset.unsaved = "";
    document.getElementById(fresh.dataset.focus)?.focus();
  } catch (error) {
    old.inert = false;
    Object.assign(document.getElementById("editor-problem"), { hidden: false, textContent: error.message }).focus();
  }
}

// Brings the labels, shares and inferred kinds up to date, and leaves the fields alone.
export async function relabel() {
  const turn = (latest += 1);
  const fresh = (await drawn({}).catch(() => null))?.querySelectorAll("[data-live]");
  const shown = editor().querySelectorAll("[data-live]");
  if (turn !== latest || fresh?.length !== shown.length) return;
  shown.forEach((label, n) => label.textContent === fresh[n].textContent || (label.textContent = fresh[n].textContent));
}
