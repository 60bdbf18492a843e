// Every change is kept as it is made. The page is left only once the server has confirmed a save.
import { byCriterion, entries, hold, post, release, sendLeftovers } from "./outbox.js";
import { $, all, form } from "./page.js";
import { redraw } from "./preview.js";

const PAUSE = 300; // after a change, so that a double click or a word is sent once
const RETRY = 3000;
const keeping = `${form.dataset.page}/unsaved`;
let changes = 0;
let confirmed = 0;
let held = true;
let timer;
let request = Promise.resolve();
let waiting = false;

const whole = (button) => new URLSearchParams(new FormData(form, button));

function say(words, tone = "") {
  Object.assign($("progress"), { textContent: words, className: `pill ${tone}`, hidden: false });
}

function report(answer) {
  const refused = answer && !answer.ok && ![401, 403, 502, 503, 504].includes(answer.status);
  $("offline").hidden = Boolean(answer?.ok || refused);
  $("refused").hidden = !refused;
  if (refused) $("refused").textContent = answer.text.startsWith("{") ? JSON.parse(answer.text).detail : "That did not work.";
  if (!answer?.ok) say("Not saved", "warn");
}

function later(delay) {
  clearTimeout(timer);
  timer = setTimeout(() => (request = keep()), delay);
}

// One request at a time, so that an earlier state never overtakes a later one.
async function keep() {
  if (waiting || form.ariaBusy || confirmed === changes) return;
  const sent = changes;
  waiting = true;
  const answer = await post(keeping, whole());
  waiting = false;
  if (answer?.ok) confirmed = sent;
  if (form.ariaBusy) return;
  report(answer);
  if (answer?.status === 404) return release(); // the essay has been deleted
  if (confirmed !== changes) return later(answer?.ok ? PAUSE : RETRY);
  release();
  redraw(answer.text);
  say("Changes kept");
}

function busy(now) {
  form.ariaBusy = now ? "true" : null;
  for (const part of all(".desk")) part.inert = now;
}

form.addEventListener("input", ({ target }) => {
  if (!target.name) return;
  changes++;
  held = hold();
  if ($("offline").hidden) say("Keeping…");
  if (!waiting) later(PAUSE);
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  const [focused, button] = [document.activeElement, event.submitter];
  const body = whole(button);
  busy(true);
  say("Saving…", "warn");
  await Promise.all([request, byCriterion.send()]);
  const answer = byCriterion.stuck ? null : await post(button?.getAttribute("formaction") ?? form.action, body);
  if (answer?.ok) {
    confirmed = changes;
    release();
    return location.assign(answer.next);
  }
  busy(false);
  focused.focus({ preventScroll: true });
  report(answer);
  if (confirmed !== changes && $("refused").hidden) later(RETRY);
});

addEventListener("pagehide", () => confirmed === changes || post(keeping, entries(), { keepalive: true }));
addEventListener("beforeunload", (event) => held || confirmed === changes || event.preventDefault());
addEventListener("pageshow", (event) => event.persisted && location.reload());
sendLeftovers().then((here) => here && location.reload());
