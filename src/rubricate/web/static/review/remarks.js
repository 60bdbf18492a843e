// Comments on passages. Each is a card of fields under the paragraph where its passage begins.
import { paragraphAt, rangeOf, select, selected, textOf, tint } from "./offsets.js";
import { $, all, changed, copyOf, form, overlap, spansIn, spanText } from "./page.js";
import { row, rows } from "./scores.js";
import { marksOf, resume } from "./sentences.js";

const button = $("annotate");
let pending = null; // what the button is for
let pressing = false; // a touch on the button may end the selection before its click

export const remarks = () => all(".remark");
export const placeOf = (card) => spansIn(card.querySelector("[name^='place:']").value)[0];

function paint() {
  tint("remarked", remarks().map(placeOf));
  tint("remarking", all(".remark.open").map(placeOf));
}

// The criterion that the passage is evidence for, if there is no doubt.
function columnAt(span) {
  const covers = (each) => spansIn(marksOf(each)?.value ?? "").some((mark) => overlap(mark, span));
  const found = rows.filter((each) => "evidenced" in each.dataset && covers(each));
  const sure = rows.length === 1 || found.includes(row) ? row : found.length === 1 && found[0];
  return sure ? sure.dataset.column : "";
}

export function place(element, span) {
  let before = paragraphAt(span.start);
  while (before.nextElementSibling?.matches(".remark, .offer")) before = before.nextElementSibling;
  before.after(element);
  element.querySelector("q").textContent = textOf(span).replace(/^(.{300}).+/su, "$1…");
}

export function addRemark(span) {
  const card = copyOf("new-remark");
  const id = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  for (const field of all("[name]", card)) field.name = field.name.replace("NEW", id);
  card.querySelector("[name^='place:']").value = spanText(span);
  card.querySelector("select").value = columnAt(span);
  card.querySelector("[data-bank] input").checked = true;
  place(card, span);
  paint();
  return card;
}

export function comment(span) {
  select(null);
  const card = addRemark(span);
  open(card);
  card.querySelector("textarea").focus();
  const hidden = rangeOf(span).getBoundingClientRect().bottom - card.getBoundingClientRect().top;
  if (hidden > 0 && textOf(span).length < 400) scrollBy(0, hidden + 8);
}

// One card is open at a time. One that is left empty goes.
function open(card) {
  for (const other of all(".remark.open")) {
    if (other !== card && !other.querySelector("textarea").value.trim()) other.remove();
    else other.classList.remove("open");
  }
  card?.classList.add("open");
  paint();
}

export function finish() {
  resume();
  open(null);
}

document.addEventListener("selectionchange", () => {
  const span = selected();
  if (pressing || (button.hidden = !span)) return;
  pending = span;
  const [line, sheet] = [[...rangeOf(span).getClientRects()].at(-1), button.parentElement.getBoundingClientRect()];
  button.style.top = `${line.bottom - sheet.top}px`;
  button.style.left = `calc(clamp(6rem, ${line.right - sheet.left}px, 100% - 0.5rem) - ${button.offsetWidth}px)`;
});

document.addEventListener("pointerdown", ({ target }) => (pressing = target === button));
document.addEventListener("click", (event) => {
  const { target } = event;
  const card = event.composedPath().find((each) => each.matches?.(".remark"));
  pressing = false;
  if (target === button) {
    button.hidden = true;
    return comment(pending);
  }
  if (target.matches("[data-remove]")) {
    card.querySelector("textarea").value = "";
    changed(card.querySelector("textarea"));
  }
  if (target.matches("[data-done], [data-remove]")) finish();
  else open(card);
});

// Closing a card moves the page, so a pointer closes it only once its click has landed.
document.addEventListener("keyup", () => open(document.activeElement.closest(".remark")));
form.addEventListener("redrawn", paint);
paint();
