// The chosen topic's highlights, and the keyboard's place in the text.
import { select, selected, words } from "./offsets.js";
import { $, all, changed, clamp, form, overlap, spansIn, spanText } from "./page.js";
import { choose, row } from "./scores.js";

export let cursor = null;
let clicked = null; // what the last click changed, in case it turns out to be half of a double click
let idle = true; // whether a press began with nothing to dismiss

const sentences = () => all("[data-sentence]", $("text"));
const spanOf = (sentence) => spansIn(sentence.dataset.span)[0];
export const marksOf = (each) => each?.querySelector(".marks-field");
export const spanAtCursor = () => spanOf(sentences()[cursor]);

function paint() {
  const field = marksOf(row);
  $("text").classList.toggle("markable", Boolean(field));
  const marks = spansIn(field?.value ?? "");
  for (const sentence of sentences()) {
    const chosen = marks.some((mark) => overlap(mark, spanOf(sentence)));
    sentence.classList.toggle("chosen", chosen);
    sentence.role = field ? "checkbox" : null;
    sentence.ariaChecked = field ? String(chosen) : null;
  }
  if ($("marking")) $("marking").value = field ? row.id : "";
}

// A disabled field is not sent, which leaves the highlights to the model.
function mark(field, value, disabled = false) {
  Object.assign(field, { value, disabled });
  paint();
  changed(field);
}

export function toggle(span) {
  if (!marksOf(row)) return;
  const marks = spansIn(marksOf(row).value);
  const rest = marks.filter((own) => !overlap(own, span));
  const now = rest.length < marks.length ? rest : [...marks, span].sort((a, b) => a.start - b.start);
  mark(marksOf(row), now.map(spanText).join(" "));
}

export function point(index) {
  if (!sentences().length) return;
  cursor = clamp(index, sentences());
  select(null);
  sentences()[cursor].focus();
  form.classList.add("in-text");
}

export const enterText = () => point(sentences().findIndex((each) => each.classList.contains("chosen")));

export function leaveText() {
  cursor = null;
  form.classList.remove("in-text");
}

// Back to where the keys were being used.
export function resume() {
  select(null);
  const place = sentences()[cursor] ?? row;
  if (place) place.focus({ preventScroll: true });
  else document.activeElement.blur();
}

// Moves the selection's end by a word, or to the next end of a sentence. With no `stretch`, it moves one word along.
export function reach(by, { stretch, sentence }) {
  const now = selected() ?? { start: spanAtCursor().start, end: spanAtCursor().start };
  const stops = sentence ? sentences().map(spanOf) : words;
  const next = by > 0 ? stops.find((own) => own.end > now.end) : stops.findLast((own) => own.end < now.end);
  if (next) select(!stretch ? next : next.end > now.start ? { start: now.start, end: next.end } : null);
}

form.addEventListener("chosen", paint);
form.addEventListener("redrawn", () => {
  paint();
  if (cursor !== null && document.activeElement === document.body) sentences()[cursor]?.focus({ preventScroll: true });
});
form.addEventListener("focusin", ({ target }) => target.closest("#text, #annotate") || leaveText());
form.addEventListener("input", ({ target }) => target.id === "marking" && choose($(target.value)));
form.addEventListener("pointerdown", () => (idle = getSelection().isCollapsed && !form.querySelector(".remark.open")));

form.addEventListener("mousedown", ({ detail }) => {
  if (detail > 1 && clicked) mark(...clicked);
  clicked = null;
});

form.addEventListener("click", ({ target, detail }) => {
  const unmarked = marksOf($(target.dataset.unmark));
  if (unmarked) mark(unmarked, "", true);
  const sentence = target.closest(".markable [data-sentence]");
  if (!sentence || target.closest(".badge") || detail > 1 || !idle || !getSelection().isCollapsed) return;
  clicked = [marksOf(row), marksOf(row).value, marksOf(row).disabled];
  toggle(spanOf(sentence));
});

paint();
