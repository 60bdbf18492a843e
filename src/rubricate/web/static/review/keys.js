// What each key does, by where the teacher is.
import { listAction } from "./bank.js";
import { nextOffer } from "./offers.js";
import { selected } from "./offsets.js";
import { $, form } from "./page.js";
import { comment, finish } from "./remarks.js";
import { accept, endNumber, move, row, step, takeBack, type } from "./scores.js";
import { cursor, enterText, leaveText, point, reach, resume, spanAtCursor, toggle } from "./sentences.js";

const NUMBER = /^[\d.,-]$/;
const ARROWS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

const save = () => $("save").click();
const toRubric = () => (leaveText(), resume());
const inRubric = {
  ArrowDown: () => move(1),
  ArrowUp: () => move(-1),
  j: () => move(1),
  k: () => move(-1),
  ArrowRight: () => step(1),
  ArrowLeft: () => step(-1),
  Backspace: takeBack,
  a: accept,
};
const inText = {
  " ": () => toggle(spanAtCursor()),
  c: () => comment(spanAtCursor()),
  h: toRubric,
};
const anywhere = {
  Enter: save,
  Escape: toRubric,
  h: enterText,
  f: () => ($(`words-${row?.id}`) ?? $("comment")).focus(),
  c: () => $("comment").focus(),
  o: nextOffer,
  s: () => $("skip").click(),
  b: () => $("back").click(),
  u: () => $("undo")?.click(),
  "?": () => $("keys").showPopover(),
};

function inField(event) {
  const { key, target, shiftKey } = event;
  const done = key === "Escape" || (key === "Enter" && !shiftKey && !target.matches("button, select"));
  return listAction(event) || (target.closest(".remark") ? done && finish : key === "Escape" && toRubric);
}

function actionFor(event) {
  const { key, target, shiftKey, ctrlKey, metaKey, altKey } = event;
  if ($("keys").matches(":popover-open")) return ["Enter", "?"].includes(key) && (() => $("keys").hidePopover());
  if (key === "Enter" && (ctrlKey || metaKey)) return save;
  if (ctrlKey || metaKey || altKey) return null;
  if (target.matches("textarea, select, .remark *")) return inField(event);
  if (target.matches("[type=text]") && !["ArrowDown", "ArrowUp", "Enter", "Escape"].includes(key)) return null;
  if (key === "Enter" && target.matches("a, button, summary")) return null;
  const span = selected();
  if (span && key === "Enter") return () => comment(span);
  if (span && key === "Escape") return resume;
  if (cursor !== null && key in ARROWS) {
    const sentence = key === "ArrowUp" || key === "ArrowDown";
    const selecting = shiftKey || (span && !sentence);
    return () => (selecting ? reach(ARROWS[key], { stretch: shiftKey, sentence }) : point(cursor + ARROWS[key]));
  }
  if (span && key in ARROWS && shiftKey) return null;
  if (row && NUMBER.test(key)) return () => type(key);
  const name = key.length === 1 ? key.toLowerCase() : key;
  return (cursor !== null && inText[name]) || (row && inRubric[name]) || anywhere[name];
}

// Typing over a selection begins a comment, and the key goes on into its box.
function beginsComment({ key, target, ctrlKey, metaKey }) {
  const typing = /^(\S|Dead|Process)$/u.test(key) && !ctrlKey && !metaKey;
  return typing && !target.matches("textarea, [type=text]") && !$("keys").matches(":popover-open") && selected();
}

document.addEventListener("keydown", (event) => {
  if (form.ariaBusy || event.isComposing || event.defaultPrevented) return;
  const span = beginsComment(event);
  if (span) return comment(span);
  const action = actionFor(event);
  if (action) event.preventDefault();
  // A key that is held down must not accept essay after essay unread.
  if (action && (!event.repeat || event.key in ARROWS)) action();
  if (!NUMBER.test(event.key) && event.key !== "Shift") endNumber();
});
