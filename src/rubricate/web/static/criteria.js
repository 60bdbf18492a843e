// Keys and clicks, for marking by criterion and for the check of consistency.
import * as groups from "./criteria-groups.js";
import * as reader from "./criteria-reader.js";
import "./criteria-seen.js";
import { give, read, resume, scoreOf, suggestionOf, undo } from "./criteria-scores.js";

const takeBack = () => groups.returnTo(undo());

// `form` is a row's, a group's or the dialog's. A pointer stays where it is, so only keys scroll the page.
function score(form, words, byKey) {
  const row = reader.dialog.open ? reader.reading : form.closest(".answer");
  const group = (row ?? form).closest(".group");
  const value = read(words, row ?? form);
  if (!row) form.reset();
  if (value === null) return false;
  reader.dialog.close();
  if (row) give([row], value);
  else groups.giveGroup(group, value);
  if (group) groups.advance(group, byKey);
  return true;
}

// Where "3" could begin "3.5" or "30", the score is typed into a field, and Enter gives it.
function type(event) {
  const form = (reader.dialog.open ? reader.dialog : groups.active)?.querySelector("footer .scores");
  const field = form?.querySelector("input");
  if (field) return field.select(), field.focus({ preventScroll: true });
  if (form && [...form.querySelectorAll("button")].every(({ value }) => value.length === 1)) score(form, event.key, true);
}

function press(event) {
  const row = groups.active && groups.rowsIn(groups.active)["abcdefghijkl".indexOf(event.key.toLowerCase())];
  if (event.key.toLowerCase() === "u") takeBack();
  else if (row && event.shiftKey) reader.open(row);
  else if (row) groups.tickOf(row).click();
}

document.addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey, repeat } = event;
  if (target.matches("[type=text]")) return key === "Escape" && target.closest(".group")?.focus();
  if (repeat && !key.startsWith("Arrow")) return; // a key that is held down must not score group after group
  if (ctrlKey || metaKey || altKey) return key === "z" && !altKey && takeBack();
  if (/^[\d-]$/.test(key)) return type(event);
  if (reader.dialog.open) return;
  if (key.length === 1) return press(event);
  if (groups.any && (key === "ArrowDown" || key === "ArrowUp")) {
    event.preventDefault();
    groups.move(key === "ArrowDown" ? 1 : -1);
  }
});

document.addEventListener("click", (event) => {
  const { target, detail } = event;
  const button = target.closest(".scores button");
  const name = target.closest("[data-whole]");
  if (button || (name && !event.ctrlKey && !event.metaKey)) event.preventDefault();
  if (detail > 1) return; // the second half of a double click would score those that were pulled out
  if (target.closest("#undo")) takeBack();
  else if (button) score(button.form, button.value || button.form.querySelector("input").value, detail === 0);
  else if (name && event.defaultPrevented) reader.open(name.closest(".answer"));
});

// Enter in a field would otherwise press the first of the form's buttons.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches(".scores input")) return;
  event.preventDefault();
  if (event.repeat) return;
  const next = event.target.closest(".answer")?.nextElementSibling?.querySelector("[type=text]");
  if (score(event.target.form, event.target.value, true)) next?.focus();
});

// A score that is typed into a row counts when the field is left, too.
document.addEventListener("change", ({ target }) => {
  if (target.matches(".answer [type=text]") && target.value.trim()) score(target.form, target.value, false);
});

for (const pair of document.querySelectorAll(".pair")) {
  pair.addEventListener("scored", () => {
    const [one, other] = groups.rowsIn(pair).map((row) => scoreOf(row) ?? suggestionOf(row));
    pair.querySelector("footer .pill").hidden = one !== other;
    pair.querySelector("footer form").hidden = one === other;
  });
}

resume();
groups.start();
document.querySelector(".by-criterion").classList.add("ready");
