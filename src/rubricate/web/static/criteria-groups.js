// A group's score goes to its ticked rows. Those that were pulled out are ticked next, and the group stays until none waits.
import { give, say, scoreOf } from "./criteria-scores.js";

const groups = [...document.querySelectorAll(".group")];
const PLACE = `place ${location.pathname}`;
const $ = (id) => document.getElementById(id);
export const rowsIn = (group) => [...group.querySelectorAll(".answer")];
export const tickOf = (row) => row.querySelector("[type=checkbox]");
const ticked = (group) => rowsIn(group).filter((row) => tickOf(row).checked);
const waiting = (group) => rowsIn(group).filter((row) => scoreOf(row) === null);
const scoredInAll = () => document.querySelectorAll(".answer:not([data-score=''])").length;
const scoredElsewhere = Number($("tally")?.textContent) - scoredInAll();
const justGiven = new Map(); // so that a second press does not give the same score to those that were pulled out of it

export const any = groups.length > 0;
export let active = null;

function paint(group) {
  justGiven.delete(group);
  const rows = ticked(group);
  const replaced = rows.filter((row) => scoreOf(row) !== null).length;
  const label = rows.length ? `Give ${rows.length > 1 ? `these ${rows.length}` : "this one"}${replaced ? `, replacing ${replaced} of yours` : ""}` : waiting(group).length ? "None is ticked" : "✓ Scored";
  group.querySelector("[data-ticked]").textContent = label;
  group.querySelector("[data-all]").checked = rows.length === rowsIn(group).length;
  group.classList.toggle("idle", !rows.length);
}

function keepPlace() {
  const out = groups.flatMap(waiting).filter((row) => !tickOf(row).checked);
  sessionStorage.setItem(PLACE, JSON.stringify({ at: active && rowsIn(active)[0].dataset.essay, out: out.map((row) => row.dataset.essay) }));
}

export function choose(group, scroll = true) {
  active?.classList.remove("active");
  active = group ?? null;
  active?.classList.add("active");
  keepPlace();
  if (!scroll) return;
  (active ?? $("onward")).focus({ preventScroll: true });
  (active ?? $("onward")).scrollIntoView({ block: active ? "start" : "center" });
}

export const move = (by) => choose(groups[active ? groups.indexOf(active) + by : groups.length - 1] ?? active);

// To the next group that waits for a score, unless this one still does.
export function advance(group, scroll) {
  const at = groups.indexOf(group);
  const next = [...groups.slice(at), ...groups.slice(0, at)].find((each) => waiting(each).length);
  if (next !== group) choose(next, scroll);
  else if (scroll) group.focus({ preventScroll: true });
}

export function giveGroup(group, score) {
  const rows = ticked(group);
  if (!rows.length) return waiting(group).length && say("Tick those that get this score.", true);
  if (justGiven.get(group) === score) return say(`The others have ${score} already. To give it to one that you pulled out, use its own score.`);
  give(rows, score);
  for (const row of rowsIn(group)) tickOf(row).checked = scoreOf(row) === null;
  paint(group);
  justGiven.set(group, score);
  keepPlace();
}

// After an undo, the rows that lost their score are the ticked ones again.
export function returnTo(rows) {
  const group = rows[0]?.closest(".group");
  if (!group) return;
  if (rows.length > 1) for (const row of rowsIn(group)) tickOf(row).checked = rows.includes(row);
  paint(group);
  choose(group);
}

for (const group of groups) {
  group.addEventListener("scored", ({ target }) => {
    tickOf(target).checked = scoreOf(target) === null;
    for (const tally of document.querySelectorAll("[data-scored]")) tally.textContent = scoredElsewhere + scoredInAll();
    $("regroup").hidden = false;
    paint(group);
  });
  group.addEventListener("change", ({ target }) => {
    if (target.matches("[data-all]")) for (const row of rowsIn(group)) tickOf(row).checked = target.checked;
    paint(group);
    keepPlace();
  });
  for (const type of ["pointerdown", "focusin"]) group.addEventListener(type, () => choose(group, false));
}

// A teacher who comes back finds the page as they left it.
export function start() {
  if (!groups.length) return;
  const { at, out = [] } = JSON.parse(sessionStorage.getItem(PLACE) ?? "{}");
  for (const row of groups.flatMap(rowsIn)) tickOf(row).checked = scoreOf(row) === null && !out.includes(row.dataset.essay);
  groups.forEach(paint);
  const open = groups.filter((group) => waiting(group).length);
  const group = open.find((each) => rowsIn(each)[0].dataset.essay === at) ?? open[0] ?? groups[0];
  choose(group, group !== groups[0]);
  $("regroup").addEventListener("submit", () => sessionStorage.removeItem(PLACE));
}
