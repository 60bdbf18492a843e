// A notice leads to its passage, and stays in view beside it. A badge in the text brings up its notice.
const text = document.getElementById("text");
const pointer = document.getElementById("pointer");
const close = pointer.querySelector(".all button");
const sentencesOf = (link) => link?.dataset.sentences.split(" ") ?? [];

let shown = null;
let opener = null;

function paint() {
  const wanted = new Set(sentencesOf(shown));
  for (const each of text.querySelectorAll("[data-sentence]")) {
    each.classList.toggle("pointed", wanted.has(each.dataset.sentence));
  }
}

function show(link) {
  if (!pointer.contains(link)) {
    const finding = link.closest(".finding");
    const place = [...finding.querySelectorAll("a")].indexOf(link);
    pointer.firstElementChild.replaceChildren(finding.cloneNode(true));
    link = pointer.querySelectorAll("a")[place];
  }
  for (const each of pointer.querySelectorAll("a")) each.ariaCurrent = each === link ? "true" : null;
  shown = link;
  pointer.hidden = false;
  paint();
  link.focus({ preventScroll: true });
  text.querySelector(".pointed")?.scrollIntoView();
}

function hide() {
  shown = null;
  pointer.hidden = true;
  paint();
  opener?.focus();
}

function linkFor(badge) {
  const { sentence } = badge.closest("[data-sentence]")?.dataset ?? {};
  const links = document.querySelectorAll(`[data-mark=${badge.matches(".slip") ? "slip" : "warning"}] .passage`);
  return [...links].find((link) => !pointer.contains(link) && sentencesOf(link).includes(sentence));
}

// These come before the review page's own handlers, which would take the click for a highlight.
function click(event) {
  const badge = event.target.closest("#text .badge:is(.warning, .slip)");
  const link = badge ? linkFor(badge) : event.target.closest(".finding a");
  if (!link) return;
  event.preventDefault();
  event.stopPropagation();
  if (!pointer.contains(link)) opener = badge ? null : link;
  show(link);
}

function escape(event) {
  if (event.key !== "Escape" || !pointer.contains(event.target)) return;
  event.stopPropagation();
  hide();
}

document.addEventListener("click", click, true);
document.addEventListener("keydown", escape, true);
close.addEventListener("click", hide);
new MutationObserver(paint).observe(text, { childList: true });
