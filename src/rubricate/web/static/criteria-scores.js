// Giving scores to rows, showing what became of them, and taking them back. A row's `data-score` is the teacher's own.
import { Outbox } from "./criteria-outbox.js";

const $ = (id) => document.getElementById(id);
const { address, version } = $("saving").dataset;
const HISTORY = `undo ${location.pathname} ${version}`;
const history = JSON.parse(sessionStorage.getItem(HISTORY) ?? "[]");
const REFUSALS = {
  changed: "Your score for it was changed elsewhere, and stands as shown. Press its own score to change it.",
  gone: "Not saved: it was deleted, or another attempt counts now.",
  blind: "Not saved: it waits to be scored blind, on the Review page.",
  flagged: "Not saved: it has a flag, so read it on the Review page.",
  unassessed: "Not saved: it is being read again. Reload in a moment.",
};
const UNREAD = "Its feedback follows the score. Save it again on the Review page, or the student gets the scores alone.";
const REOPENED = "It is back in the queue, so finish it on the Review page, where your words on it may need to change too.";
let trouble = "";

const number = (figure) => (figure === "" ? null : Number(figure));
export const scoreOf = (row) => number(row.dataset.score);
export const suggestionOf = (row) => number(row.dataset.suggested);
const rowsOf = ({ essay, column }) => [...document.querySelectorAll(`[data-essay="${essay}"]`)].filter((row) => row.dataset.column === column);
const counted = (count) => `${count} score${count === 1 ? "" : "s"}`;

export function say(words, problem = false) {
  $("said").textContent = words;
  $("saving").classList.toggle("problem", problem);
}

function show(edit, score, note = "") {
  for (const row of rowsOf(edit)) {
    const changed = scoreOf(row) !== score;
    row.dataset.score = score ?? "";
    for (const button of row.querySelectorAll("button[value]")) button.ariaPressed = Number(button.value) === score;
    for (const field of row.querySelectorAll("[type=text]")) field.value = row.dataset.score;
    Object.assign(row.querySelector(".outcome"), { textContent: note, hidden: !note });
    if (changed) row.dispatchEvent(new Event("scored", { bubbles: true }));
  }
}

function remember() {
  sessionStorage.setItem(HISTORY, JSON.stringify(history));
  $("undo").disabled = !history.length;
}

// Undoing must not take away a score that this action did not give.
function forget(action, edits) {
  const past = history.find(({ id }) => id === action.id);
  if (past) past.edits = past.edits.filter(({ essay }) => !edits.some((edit) => edit.essay === essay));
  if (past && !past.edits.length) history.splice(history.indexOf(past), 1);
  remember();
}

const isOvertaken = ({ essay, column }) => outbox.waiting.some(({ edits }) => edits.some((edit) => edit.essay === essay && edit.column === column));

function report(done) {
  if (trouble) say(trouble, true);
  else say(outbox.waiting.length ? "Saving…" : done);
}

const outbox = new Outbox(address, {
  answered(action, outcomes) {
    for (const [n, { state, score, unread, reopened }] of outcomes.entries()) {
      const edit = action.edits[n];
      if (REFUSALS[state] || (state === "same" && !action.tried)) forget(action, [edit]);
      if (!isOvertaken(edit)) show(edit, score, REFUSALS[state] ?? (reopened ? REOPENED : unread ? UNREAD : ""));
    }
    const refused = action.edits.filter((_, n) => REFUSALS[outcomes[n]?.state]);
    const names = refused.map((edit) => rowsOf(edit)[0]?.querySelector(".whose").textContent ?? "an essay on another page");
    if (names.length) trouble += `${trouble && " "}Not saved for ${names.join(", ")}: see the note there.`;
    report(action.done);
  },
  refused(action, message) {
    forget(action, action.edits);
    for (const edit of action.edits) show(edit, edit.was, "Not saved.");
    say((trouble = message), true);
  },
  delayed(message) {
    const count = outbox.waiting.flatMap(({ edits }) => edits).length;
    say(`${message} Not saved yet: ${counted(count)}. This browser keeps your work and tries again, so you can go on.`, true);
  },
});

function send(action) {
  trouble = "";
  outbox.add({ ...action, version });
  for (const edit of action.edits) show(edit, edit.score);
  if (!outbox.stuck) say("Saving…");
  remember();
}

export function give(rows, score) {
  const edits = rows.filter((row) => scoreOf(row) !== score).map((row) => ({ essay: row.dataset.essay, column: row.dataset.column, was: scoreOf(row), score, suggested: suggestionOf(row) }));
  if (!edits.length) return;
  const whom = rows.length > 1 ? `each of ${rows.length}` : rows[0].querySelector(".whose").textContent;
  const action = { id: Math.random(), edits, done: `Saved: ${score} for ${whom}.` };
  history.push({ ...action });
  send(action);
}

// Returns the rows that it touched.
export function undo() {
  const edits = history.pop()?.edits.map((edit) => ({ ...edit, was: edit.score, score: edit.was })) ?? [];
  if (edits.length) send({ edits, done: `Undone: ${counted(edits.length)}.` });
  return edits.flatMap(rowsOf);
}

// The score that these words mean on the scale of the card that holds `part`. If none, it says so.
export function read(words, part) {
  const { scale, levels, min, max } = part.closest("[data-scale]").dataset;
  const score = words.trim() ? Number(words.replace(",", ".")) : NaN;
  if (levels ? levels.split(" ").map(Number).includes(score) : score >= min && score <= max) return score;
  say((trouble = `“${words}” is not on the scale, which is ${scale}.`), true);
  return null;
}

// A link or a form waits for the last score, so that the next page knows of it.
async function leave(event, go) {
  if (event.defaultPrevented || outbox.stuck || !outbox.waiting.length) return;
  event.preventDefault();
  trouble = "";
  await outbox.send();
  if (!outbox.stuck && !trouble) go();
}
addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (link) leave(event, () => link.click());
});
addEventListener("submit", (event) => event.target.method === "post" && leave(event, () => event.target.submit()));
addEventListener("beforeunload", (event) => (outbox.stuck || (localStorage.forgetful && outbox.waiting.length)) && event.preventDefault());
addEventListener("pageshow", (event) => event.persisted && location.reload());

// What an earlier visit could not send goes now.
export function resume() {
  for (const edit of outbox.waiting.flatMap(({ edits }) => edits)) show(edit, edit.score);
  remember();
  outbox.send();
}
