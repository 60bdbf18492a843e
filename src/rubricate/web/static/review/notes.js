// Each topic's feedback: the suggestion, until the teacher writes a note in its place.
import { changed, form } from "./page.js";
import { rows, scoreOf } from "./scores.js";

const reworded = (note) => note.querySelector("textarea").value.trim() !== note.querySelector(".offered").value;

export function suggest(field, words) {
  const note = field.closest(".note");
  if (!reworded(note) && words !== field.value) note.querySelector("textarea").value = words;
  field.value = words;
}

form.addEventListener("input", ({ target }) => {
  const note = target.matches("textarea") && target.closest(".note");
  if (!note) return;
  note.classList.toggle("mine", reworded(note));
  const row = rows.find((each) => each.dataset.column === note.dataset.column);
  note.querySelector(".written").value = row ? scoreOf(row) || row.dataset.suggested : "";
});

form.addEventListener("click", ({ target }) => {
  const note = target.closest("[data-restore]")?.closest(".note");
  const box = note?.querySelector("textarea");
  if (!box || (box.value.trim() && !confirm("Replace your note with the suggestion?"))) return;
  box.value = note.querySelector(".offered").value;
  changed(box);
});

form.addEventListener("click", ({ target }) => {
  const note = target.closest("[data-take-draft]")?.closest(".note");
  const box = note?.querySelector("textarea");
  if (!box) return;
  const draft = note.querySelector(".drafted span").textContent;
  const own = reworded(note) ? box.value.trim() : "";
  if (!own.includes(draft)) box.value = own ? `${own} ${draft}` : draft;
  changed(box);
  box.focus();
});
