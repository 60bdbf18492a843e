import { copiedTable } from "./rubric-clipboard.js";
import { form, redraw, relabel } from "./rubric-server.js";

const PAUSE = 350; // milliseconds without typing
const written = (areas) => [...areas].some(({ value }) => value.trim());
const mayReplace = () =>
  !written(form.querySelectorAll("tbody textarea")) || confirm("Replace the whole grid? Nothing is saved until you save.");

function mayEdit(button) {
  const [action, , n] = button.dataset.edit.split(" ");
  if (action === "remove-topic") {
    return !written(button.closest("tbody").querySelectorAll("textarea")) || confirm("Remove this criterion?");
  }
  if (action !== "remove-level") return true;
  const cells = [...button.closest("table").tBodies].flatMap((row) =>
    ["topic_descriptor", "topic_feedback"].map((name) => row.querySelectorAll(`[name=${name}]`)[n]),
  );
  return !written(cells) || confirm("Remove this level, with what is written under it?");
}

form.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-edit]");
  if (!button) return;
  const { edit } = button.dataset;
  if (edit !== "read") return mayEdit(button) && redraw({ edit });
  if (mayReplace()) redraw({ edit, text: document.getElementById("rubric-text").value });
});

form.addEventListener("change", ({ target }) => {
  if (target.id !== "rubric-file") return;
  const [file] = target.files;
  if (file && mayReplace()) redraw({ edit: "read", file });
  target.value = "";
});

form.addEventListener("paste", (event) => {
  const html = event.target.closest(".rubric-grid, #rubric-text") && copiedTable(event);
  const text = event.clipboardData.getData("text/plain");
  if (!html || !mayReplace()) return;
  event.preventDefault();
  redraw({ edit: "read", html, text });
});

// Enter in a level's points or a weight would save the rubric halfway.
form.addEventListener("keydown", (event) => {
  const oneLine = ".rubric-grid :is(input, [name=level_name], [name=topic_title])";
  if (event.key === "Enter" && !event.isComposing && event.target.matches(oneLine)) event.preventDefault();
});

let timer;
form.addEventListener("input", ({ target }) => {
  if (!target.closest(".rubric-grid, #organization")) return;
  clearTimeout(timer);
  timer = setTimeout(relabel, PAUSE);
});
