"use strict";

const byId = (id) => document.getElementById(id);
const essayRows = () => [...document.querySelectorAll("#scores tbody tr")];
const idOf = (row) => row.querySelector("bdi").textContent;
const collator = new Intl.Collator(undefined, { numeric: true });

function sortBy(header) {
  const now = header.getAttribute("aria-sort");
  const sign = (now ? now === "ascending" : header.dataset.first === "descending") ? -1 : 1;
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");

  const valueOf = (row) => Number(row.cells[header.cellIndex].dataset.value);
  const byName = (a, b) => sign * collator.compare(idOf(a), idOf(b));
  // Essays with no score go last in both directions: they are neither low nor high.
  const byScore = (a, b) => isNaN(valueOf(a)) - isNaN(valueOf(b)) || sign * (valueOf(a) - valueOf(b)) || 0;
  const rows = essayRows().sort(header.cellIndex ? byScore : byName);
  const body = byId("scores").tBodies[0];
  body.replaceChildren();
  for (const row of rows) body.append(row);
}

function filterRows() {
  const fold = (text) => text.replace(/['’ʼ`´]/g, "").normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  // Word by word, so that "Last, First" finds "First Last".
  const wanted = fold(byId("find").value).split(/[\s,-]+/);
  const fits = (row) => wanted.every((word) => fold(`${idOf(row)} ${row.querySelector("a").title}`).includes(word));
  const onlyFlagged = byId("only-flagged").checked;
  const rows = essayRows();
  for (const row of rows) {
    row.hidden = !fits(row) || (onlyFlagged && !("flagged" in row.dataset));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  byId("shown").textContent = shown === rows.length ? "" : shown ? `${shown} of ${rows.length}` : "No essay matches";
}

function setUpTable() {
  if (!byId("scores")) return;
  for (const button of document.querySelectorAll("#scores thead button")) {
    button.addEventListener("click", () => sortBy(button.parentElement));
  }
  // The headings can stick to the top of the window only where nothing scrolls between them and it.
  const box = byId("scores").parentElement;
  new ResizeObserver(() => box.classList.toggle("fits", byId("scores").offsetWidth <= box.clientWidth)).observe(box);
  byId("only-flagged").addEventListener("change", filterRows);
  byId("find").addEventListener("input", filterRows);
  byId("find").addEventListener("keydown", (event) => {
    if (event.key === "Enter") document.querySelector("#scores tbody tr:not([hidden]) a")?.click();
  });
}
