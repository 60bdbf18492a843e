// Scoring by keyboard and pointer. The server cuts the text and words the feedback, so a change asks it for a preview.
const form = document.getElementById("review");
const rows = [...form.querySelectorAll(".criterion")];
const $ = (id) => document.getElementById(id);
const sentences = () => [...$("text").querySelectorAll("[data-sentence]")];
const clamp = (n, items) => Math.max(0, Math.min(n, items.length - 1));
const NUMBER_PAUSE = 1500;

let row = rows[0];
let cursor = null;
let typed = { text: "", at: 0 };
let unsaved = "unsaved" in form.dataset;
let previews = 0;
let sending = false;

function select(next, focus = true) {
  if (!next) return;
  if (next !== row) typed = { text: "", at: 0 };
  row = next;
  for (const each of rows) each.classList.toggle("active", each === row);
  if (focus) {
    leaveText();
    row.focus();
  }
  paint();
}

function move(by) {
  select(rows[clamp(rows.indexOf(row) + by, rows)]);
}

const marksField = () => row?.querySelector(".marks-field");
const marked = () => new Set(marksField()?.value.split(" ").filter(Boolean));

function paint() {
  const marks = marked();
  const markable = Boolean(marksField());
  $("text").classList.toggle("markable", markable);
  for (const sentence of sentences()) {
    sentence.classList.toggle("chosen", marks.has(sentence.dataset.sentence));
    sentence.role = markable ? "checkbox" : null;
    sentence.ariaChecked = markable ? String(marks.has(sentence.dataset.sentence)) : null;
  }
  if ($("marking")) $("marking").value = markable ? row.id : "";
}

function scoreOf(each) {
  return each.querySelector(".score-field:is(:checked, [type=text])")?.value.trim() ?? "";
}

function touch() {
  unsaved = true;
  $("unsaved").hidden = false;
}

function changed() {
  touch();
  for (const each of rows) each.classList.toggle("mine", scoreOf(each) !== "");
  return preview();
}

function give(value) {
  const fields = [...row.querySelectorAll(".score-field")];
  const field = fields.find((each) => each.type === "text" || each.value === value);
  if (!field) return false;
  if (field.type === "text") field.value = value;
  else field.checked = true;
  changed();
  return true;
}

const levels = () => [...row.querySelectorAll(".score-field[type=radio]")].map((field) => field.value);

function step(by) {
  const now = scoreOf(row) || row.dataset.suggested;
  if (levels().length) give(levels()[now ? clamp(levels().indexOf(now) + by, levels()) : 0]);
  else row.querySelector(".score-field").focus();
}

// "2" moves on at once, unless "2.5" or "20" could follow.
function type(character) {
  if (!levels().length) {
    const field = row.querySelector(".score-field");
    field.focus();
    give(character);
    return;
  }
  const joined = (Date.now() - typed.at < NUMBER_PAUSE ? typed.text : "") + character.replace(",", ".");
  const text = levels().some((level) => level.startsWith(joined)) ? joined : character;
  typed = { text, at: Date.now() };
  if (give(text) && !levels().some((level) => level !== text && level.startsWith(text))) move(1);
}

function accept() {
  if (row.dataset.suggested) give(row.dataset.suggested);
  move(1);
}

function point(index) {
  cursor = clamp(index, sentences());
  sentences()[cursor]?.focus();
  form.classList.add("in-text");
}

function enterText() {
  if (marksField() && sentences().length) point(sentences().findIndex((each) => each.classList.contains("chosen")));
}

function leaveText() {
  cursor = null;
  form.classList.remove("in-text");
}

function toggle(sentence) {
  const marks = marked();
  if (!marks.delete(sentence.dataset.sentence)) marks.add(sentence.dataset.sentence);
  marksField().value = [...marks].join(" ");
  marksField().disabled = false; // only highlights that the teacher changed are sent
  paint();
  changed();
}

// Resolves to whether the server answered. An answer that a later change has overtaken is dropped.
async function preview() {
  const turn = ++previews;
  const body = new URLSearchParams(new FormData(form));
  const response = await fetch(form.dataset.preview, { method: "POST", body, redirect: "manual" }).catch(() => null);
  const html = response?.ok && (await response.text().catch(() => null));
  $("offline").hidden = Boolean(html);
  if (html && turn === previews) {
    const fresh = new DOMParser().parseFromString(html, "text/html");
    for (const id of ["text", "total"]) $(id).replaceChildren(...fresh.getElementById(id).childNodes);
    for (const field of form.querySelectorAll(".marks-field:disabled, .offered")) {
      const { value } = fresh.getElementsByName(field.name)[0] ?? field;
      const note = field.closest(".note");
      if (note && !reworded(note) && value !== field.value) note.querySelector("textarea").value = value;
      field.value = value;
    }
    paint();
    if (cursor !== null) sentences()[cursor]?.focus({ preventScroll: true });
  }
  return Boolean(html);
}

const reworded = (note) => note.querySelector("textarea").value.trim() !== note.querySelector(".offered").value;

function wrote(note) {
  note?.classList.toggle("mine", reworded(note));
  touch();
}

form.addEventListener("input", ({ target }) => {
  if (target.matches(".score-field")) changed();
  else if (target.matches("textarea")) wrote(target.closest(".note"));
  else if (target.id === "marking") select($(target.value), false);
});

form.addEventListener("focusin", ({ target }) => {
  if (!target.closest("#text")) leaveText();
  // Selecting a row moves the others, so a pointer selects only once its click has landed.
  if (target.matches(":focus-visible")) select(target.closest(".criterion"), false);
});

form.addEventListener("click", ({ target }) => {
  select(target.closest(".criterion"), false);
  const sentence = target.closest(".markable [data-sentence]");
  if (sentence && getSelection().isCollapsed) toggle(sentence);
  if (target.closest("[data-accept]")) give(row.dataset.suggested);
  const note = target.closest("[data-restore]")?.closest(".note");
  if (note && confirm("Replace your wording with the suggestion?")) {
    note.querySelector("textarea").value = note.querySelector(".offered").value;
    wrote(note);
  }
});

// The page is left only once the server is known to be there and the teacher still signed in.
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (sending) return;
  sending = true;
  sending = await preview();
  if (!sending) return $("offline").scrollIntoView({ block: "center" });
  unsaved = false;
  form.submit();
});

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
addEventListener("pageshow", (event) => event.persisted && location.reload());

const inRubric = {
  ArrowDown: () => move(1),
  ArrowUp: () => move(-1),
  j: () => move(1),
  k: () => move(-1),
  ArrowRight: () => step(1),
  ArrowLeft: () => step(-1),
  a: accept,
  h: enterText,
};
const inText = {
  ArrowDown: () => point(cursor + 1),
  ArrowRight: () => point(cursor + 1),
  ArrowUp: () => point(cursor - 1),
  ArrowLeft: () => point(cursor - 1),
  " ": () => toggle(sentences()[cursor]),
  h: () => select(row),
};
const anywhere = {
  Enter: () => $("save").click(),
  Escape: () => (row ? select(row) : document.activeElement.blur()),
  f: () => ($(`words-${row?.id}`) ?? $("comment")).focus(),
  c: () => $("comment").focus(),
  s: () => $("skip").click(),
  b: () => $("back").click(),
  "?": () => $("keys").togglePopover(),
};

function actionFor({ key, target, ctrlKey, metaKey, altKey }) {
  if (key === "Enter" && (ctrlKey || metaKey)) return anywhere.Enter;
  if (ctrlKey || metaKey || altKey || (key === "Escape" && $("keys").matches(":popover-open"))) return null;
  if (target.matches("textarea, select")) return key === "Escape" && anywhere.Escape;
  if (target.matches("[type=text]") && !["ArrowDown", "ArrowUp", "Enter", "Escape"].includes(key)) return null;
  if (key === "Enter" && target.matches("a, button, summary")) return null;
  if (row && /^[\d.,-]$/.test(key)) return () => type(key);
  const name = key.length === 1 ? key.toLowerCase() : key;
  return (cursor !== null && inText[name]) || (row && inRubric[name]) || anywhere[name];
}

document.addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  // A key that is held down must not accept essay after essay unread.
  if (!event.repeat || event.key.startsWith("Arrow")) action();
});

// Back leads through the essays that this tab has shown, wherever the queue has moved since.
const trail = JSON.parse(sessionStorage.getItem(form.dataset.trail) ?? "[]");
if (trail.at(-2) === form.dataset.page) trail.pop();
else if (trail.at(-1) !== form.dataset.page) trail.push(form.dataset.page);
sessionStorage.setItem(form.dataset.trail, JSON.stringify(trail));
if (trail.length > 1) $("back").href = trail.at(-2) + location.search;

select(rows.find((each) => !scoreOf(each)) ?? row, false);
