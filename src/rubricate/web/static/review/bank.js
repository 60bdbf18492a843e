// Finding a banked comment by a few letters, in any box of words.
import { all, changed, form, load } from "./page.js";
import { row } from "./scores.js";

const MOST_MATCHES = 5;
const list = Object.assign(document.createElement("ul"), { id: "matches", role: "listbox", ariaLabel: "From your bank" });
const origins = new WeakMap(); // the banked comment that a box held, before any editing
let box = null;
let matches = [];
let active = -1;

export let bank = [];
export const loaded = load(`${form.dataset.assignment}/comments.json`).then((found) => {
  bank = found;
  for (const each of all(".worded textarea")) {
    const words = each.closest(".worded").querySelector("[data-reword] :checked")?.value ?? each.value.trim();
    origins.set(each, banked(words));
    showOptions(each);
  }
  if (document.activeElement.matches(".worded textarea")) search(document.activeElement);
});

const banked = (words) => bank.find((own) => own.words === words);
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const lastLine = (each) => each.value.slice(each.value.lastIndexOf("\n") + 1);

// Words that the bank lacks can be kept there, or take the place of those that they were edited from.
function showOptions(each) {
  const [words, origin] = [each.value.trim(), origins.get(each)];
  const [keep, reword] = all("[data-bank], [data-reword]", each.closest(".worded"));
  keep.hidden = Boolean(banked(words));
  reword.hidden = !origin || !words || keep.hidden;
  if (reword.hidden) return (reword.control.checked = false);
  reword.control.value = origin.words;
  const essays = origin.uses ? `, and in ${origin.uses === 1 ? "the essay that has" : `all ${origin.uses} essays that have`} it` : "";
  reword.lastElementChild.textContent = `Change it in the bank${essays}`;
}

function search(each) {
  const parts = folded(lastLine(each)).split(/\s+/).filter(Boolean);
  const wanted = parts.length ? lastLine(each).length > 1 : !each.value && each.closest(".remark");
  const holder = each.closest(".worded");
  const column = holder.querySelector("select")?.value || holder.dataset.column || row?.dataset.column;
  const fits = ({ words }) => words !== each.value.trim() && parts.every((part) => folded(words).includes(part));
  const opens = ({ words }) => parts.every((part) => ` ${folded(words)}`.includes(` ${part}`));
  const found = wanted ? bank.filter(fits) : [];
  show(each, found.sort((a, b) => opens(b) - opens(a) || (b.column === column) - (a.column === column)));
}

function show(each, found) {
  for (const name of ["aria-controls", "aria-activedescendant"]) box?.removeAttribute(name);
  [box, matches, active] = [each, found.slice(0, MOST_MATCHES), -1];
  if (!matches.length) return list.remove();
  list.replaceChildren(...matches.map(option));
  (box.closest("label") ?? box).after(list);
  box.setAttribute("aria-controls", list.id);
}

function option(match, n) {
  const item = Object.assign(document.createElement("li"), { id: `match-${n}`, role: "option", dir: "auto" });
  item.append(`${match.words} `, Object.assign(document.createElement("small"), { textContent: match.criterion }));
  item.onclick = () => (box.focus(), use(box, match));
  return item;
}

export function use(each, match) {
  each.value = each.value.slice(0, each.value.length - lastLine(each).length) + match.words;
  const criterion = each.closest(".worded").querySelector("select");
  if (criterion && (match.column || !match.criterion)) criterion.value = match.column ?? "";
  changed(each);
}

// What a key does to the list, if anything.
export function listAction({ key, target }) {
  if (target !== box || !list.isConnected) return null;
  if (key === "Enter" && active >= 0) return () => use(box, matches[active]);
  const by = { ArrowDown: 1, ArrowUp: active >= 0 ? -1 : 0 }[key];
  if (!by) return null;
  return () => {
    active = Math.min(active + by, matches.length - 1);
    [...list.children].forEach((item, n) => (item.ariaSelected = String(n === active)));
    box.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
  };
}

form.addEventListener("focusin", ({ target }) => target.matches(".remark textarea") && !target.value && search(target));
form.addEventListener("input", ({ target }) => {
  if (!target.matches(".worded textarea")) return;
  const words = target.value.trim();
  if (banked(words) || !words) origins.set(target, banked(words));
  showOptions(target);
  search(target);
});
for (const name of ["click", "keyup"]) {
  document.addEventListener(name, () => document.activeElement === box || show(null, []));
}
