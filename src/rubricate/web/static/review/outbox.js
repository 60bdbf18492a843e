// Changes that the server has not confirmed wait in the browser, so that they outlast the page and the server.
import { Outbox } from "../criteria-outbox.js";
import { $, form } from "./page.js";

const PATIENCE = 8000;
const PREFIX = "unsent:";
const own = `${PREFIX}${form.dataset.page} ${JSON.parse(form.elements.opening.value).tab}`;

// Null if there is no answer in time.
export async function post(path, body, options) {
  const headers = { Accept: "application/json", "X-CSRF-Token": form.elements.csrf.value };
  try {
    const response = await fetch(path, { method: "POST", body, headers, signal: AbortSignal.timeout(PATIENCE), ...options });
    return { ok: response.ok, status: response.status, next: response.headers.get("Location"), text: await response.text() };
  } catch {
    return null;
  }
}

// The teacher's own entries, without the suggestion that the page carries, which is large.
export function entries() {
  const body = new URLSearchParams(new FormData(form));
  for (const name of ["seen", "csrf"]) body.delete(name);
  return body;
}

// Whether they will outlast the page.
export function hold() {
  try {
    localStorage.setItem(own, entries());
    return !localStorage.forgetful;
  } catch {
    return false;
  }
}

export const release = () => localStorage.removeItem(own);

// Scores that were given by criterion, and have not arrived. They go before any save, which might accept a suggestion.
let scoredHere = false;
export const byCriterion = new Outbox(`${form.dataset.assignment}/criteria/scores`, {
  answered: ({ edits }) => (scoredHere ||= edits.some(({ essay }) => form.dataset.page.endsWith(essay))),
  refused: (_, textContent) => Object.assign($("refused"), { textContent, hidden: false }),
  delayed() {},
});

// Sends what earlier pages of this assignment left behind. Resolves to whether any of it was for this essay.
export async function sendLeftovers() {
  await byCriterion.send();
  let here = scoredHere;
  for (const [key, body] of Object.entries(localStorage)) {
    if (key === own || !key.startsWith(`${PREFIX}${form.dataset.assignment}/`)) continue;
    const page = key.slice(PREFIX.length).split(" ")[0];
    const answer = await post(`${page}/unsaved`, new URLSearchParams(body));
    if ((answer?.ok || answer?.status === 404) && localStorage.getItem(key) === body) {
      localStorage.removeItem(key);
      here ||= answer.ok && page === form.dataset.page;
    }
  }
  return here;
}
