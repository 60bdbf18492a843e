// The selection is a topic, a flag or an outline entry of the open essay, with the passages that carry its badge.
let selection = null;

// An outline entry links to its tag in the text, and a tag or badge links back to its source.
function sourceOf(element) {
  return element.closest(".outline [id]") ?? (element.hash ? byId(element.hash.slice(1)) : element);
}

function clearSelection() {
  for (const element of document.querySelectorAll(".selecting, .selected, .current")) {
    element.classList.remove("selecting", "selected", "current");
  }
  selection?.source.querySelector("a")?.removeAttribute("aria-current");
  selection = null;
  byId("stepper").hidden = true;
}

function select(source, startAt) {
  clearSelection();
  const essay = source.closest(".essay");
  const passages = [...essay.querySelectorAll(source.dataset.passages ?? `.text :has(> [href="#${source.id}"])`)];
  selection = { source, passages, index: 0 };
  essay.classList.add("selecting");
  for (const element of [source, ...passages]) element.classList.add("selected");
  source.querySelector("a")?.setAttribute("aria-current", "true");

  byId("stepper-name").textContent = source.querySelector("bdi").textContent;
  byId("stepper-count").textContent = "No sentences to show";
  byId("next-passage").hidden = passages.length < 2;
  byId("stepper").hidden = false;

  if (!startAt) source.scrollIntoView({ block: "nearest" });
  if (passages.length) showPassage(Math.max(passages.indexOf(startAt), 0));
  (passages[selection.index] ?? source.querySelector("a"))?.focus({ preventScroll: true });
}

function showPassage(index) {
  const { passages } = selection;
  passages[selection.index].classList.remove("current");
  selection.index = index % passages.length;
  passages[selection.index].classList.add("current");
  reveal(passages[selection.index]);
  byId("stepper-count").textContent = `Passage ${selection.index + 1} of ${passages.length}`;
}

function reveal(passage) {
  const { top, bottom, height } = passage.getBoundingClientRect();
  const ceiling = byId("pager").offsetHeight + 16;
  const floor = byId("stepper").offsetTop - 16;
  if (top < ceiling || bottom > floor) scrollBy(0, top - ceiling - Math.max((floor - ceiling - height) / 2, 0));
}

function nextPassage() {
  showPassage(selection.index + 1);
}

function showAll() {
  const { source } = selection;
  clearSelection();
  source.querySelector("a")?.focus();
}
