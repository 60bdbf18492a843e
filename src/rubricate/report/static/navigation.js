// Every address is the id of an element, so without this script the report is one long page with working links.
document.documentElement.classList.add("live");
history.scrollRestoration = "manual";

// Held back while the page loads, or the browser's jump to a topic would scroll its evidence out of sight.
const firstAddress = location.hash;
if (firstAddress) history.replaceState(null, "", "#");

let openEssay = null;

const rowOf = (essay) => document.querySelector(`[data-essay="${essay.id}"]`);

function route() {
  const target = byId(location.hash.slice(1));
  const previous = openEssay;
  clearSelection();
  previous?.classList.remove("open");
  openEssay = target?.closest(".essay") ?? null;
  openEssay?.classList.add("open");
  byId("overview").classList.toggle("closed", Boolean(openEssay));
  byId("pager").hidden = !openEssay;
  document.title = openEssay ? `${idOf(openEssay)} · Essay report` : "Essay report";

  if (openEssay) {
    scrollTo(0, 0);
    openEssay.querySelector("h1").focus({ preventScroll: true });
    if (target !== openEssay) select(sourceOf(target));
    updatePager();
  } else if (previous) {
    const row = rowOf(previous);
    const place = row.hidden ? byId("title") : row.querySelector("a");
    place.focus({ preventScroll: true });
    place.scrollIntoView({ block: "center" });
  } else {
    target?.scrollIntoView();
  }
}

// Neighbours follow the table's order and filter, and keep the selected topic, to check one topic across a class.
function updatePager() {
  const current = rowOf(openEssay);
  const rows = essayRows().filter((row) => !row.hidden || row === current);
  const index = rows.indexOf(current);
  const topic = selection?.source.id.match(/-topic-\d+$/)?.[0] ?? "";
  byId("reading").textContent = idOf(openEssay);
  byId("position").textContent = `${index + 1} of ${rows.length}`;
  for (const [link, row] of [[byId("previous"), rows[index - 1]], [byId("next"), rows[index + 1]]]) {
    link.setAttribute("aria-disabled", String(!row));
    if (row) link.href = `#${row.dataset.essay}${topic}`;
    else link.removeAttribute("href");
  }
}

// A selection replaces the history entry, so that Back leaves the essay in one step.
function rememberSelection() {
  history.replaceState(null, "", `#${(selection?.source ?? openEssay).id}`);
  updatePager();
}

function onClick(event) {
  const link = event.target.closest(".essay a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const source = sourceOf(link);
  const passage = link.closest("mark, .text p");
  if (source === selection?.source && !passage) showAll();
  else select(source, passage);
  rememberSelection();
}

function onKey(event) {
  if (!openEssay || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const control = {
    ArrowLeft: byId("previous"),
    ArrowRight: byId("next"),
    Escape: selection ? byId("show-all") : document.querySelector("#pager a"),
    Enter: selection?.passages.includes(event.target) ? byId("next-passage") : null,
  }[event.key];
  if (!control) return;
  event.preventDefault();
  control.click();
}

addEventListener("load", () => {
  setUpTable();
  byId("next-passage").addEventListener("click", nextPassage);
  byId("show-all").addEventListener("click", () => {
    showAll();
    rememberSelection();
  });
  byId("print-one").addEventListener("click", () => {
    document.body.classList.add("print-one");
    print();
  });
  addEventListener("afterprint", () => document.body.classList.remove("print-one"));
  addEventListener("click", onClick);
  addEventListener("keydown", onKey);
  addEventListener("hashchange", route);
  if (firstAddress && !location.hash) history.replaceState(null, "", firstAddress);
  route();
});
