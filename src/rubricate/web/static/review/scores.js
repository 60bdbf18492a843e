// The rubric: which topic is chosen, and its score.
import { all, changed, clamp, form } from "./page.js";

export const rows = all(".criterion");
export let row = rows[0];
let number = null; // the one being typed, and the row that it is for

export const scoreOf = (each) => each.querySelector(".score-field:is(:checked, [type=text])")?.value.trim() ?? "";
const stepsOf = (each) => each.dataset.steps.split(" ").filter(Boolean);

export function choose(next) {
  if (!next) return;
  row = next;
  for (const each of rows) each.classList.toggle("active", each === row);
  form.dispatchEvent(new Event("chosen"));
}

export function move(by) {
  choose(rows[clamp(rows.indexOf(row) + by, rows)]);
  row.focus();
}

export function give(score, to = row) {
  const fields = all(".score-field", to);
  for (const field of fields) {
    if (field.type === "text") field.value = score;
    else field.checked = field.value === score;
  }
  changed(fields[0]);
}

export function step(by) {
  const steps = stepsOf(row);
  const now = steps.indexOf(scoreOf(row) || row.dataset.suggested);
  if (steps.length) give(steps[now < 0 ? 0 : clamp(now + by, steps)]);
  else row.querySelector(".score-field").focus();
}

export function accept() {
  if (row.dataset.suggested) give(row.dataset.suggested);
  move(1);
}

function begins(text, each) {
  if (stepsOf(each).length) return stepsOf(each).some((score) => score.startsWith(text));
  const limit = Math.abs(text.startsWith("-") ? Math.min(each.dataset.min, 0) : each.dataset.max);
  return text === "-" ? limit > 0 : /^-?(0|[1-9]\d*)(\.\d*)?$/.test(text) && Math.abs(text) <= limit;
}

const isScore = (text, each) => (stepsOf(each).length ? stepsOf(each).includes(text) : /\d$/.test(text));
const goesOn = (text, each) => [..."0123456789"].some((digit) => begins(text + digit, each));

// A key continues the number if it can, and else begins the next topic's. So 3 2 4 is three scores and 3 . 5 is one,
// however slowly they are typed.
export function type(key) {
  key = key.replace(",", ".");
  if (number && begins(number.text + key, number.row)) number.text += key;
  else if (number && key === ".") return;
  else {
    if (number?.row === row && isScore(number.text, row)) move(1);
    const text = key === "." ? "0." : key;
    number = begins(text, row) ? { text, row } : null;
    if (!number) return;
  }
  choose(number.row);
  if (isScore(number.text, row)) give(number.text);
  move(goesOn(number.text, row) ? 0 : 1);
}

export const endNumber = () => (number = null);

// Going back after one's score has moved the choice on.
export function takeBack() {
  choose(number?.row ?? row);
  give("");
  move(0);
}

form.addEventListener("input", () => rows.forEach((each) => each.classList.toggle("mine", scoreOf(each) !== "")));
form.addEventListener("pointerdown", endNumber);

// Choosing a row moves the others, so a pointer chooses only once its click has landed.
form.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && choose(target.closest(".criterion")));
form.addEventListener("click", ({ target }) => {
  choose(target.closest(".criterion"));
  if (target.closest("[data-accept]")) give(row.dataset.suggested);
});

choose(rows.find((each) => !scoreOf(each)) ?? row);
