// The server cuts the text and words the feedback. This takes from its answer what has changed, and nothing typed.
import { suggest } from "./notes.js";
import { paragraphs, select, selected } from "./offsets.js";
import { all, form } from "./page.js";

const cut = (paragraph) => all("mark", paragraph).map((mark) => [mark.outerHTML, mark.closest("[data-span]")?.dataset.span]);

export function redraw(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  for (const part of all("[data-follows]")) {
    const now = fresh.getElementById(part.id);
    if (now && now.innerHTML !== part.innerHTML) part.replaceChildren(...now.childNodes);
  }
  const [span, now] = [selected(), paragraphs(fresh)];
  const stale = paragraphs().filter((each, n) => now[n]?.textContent === each.textContent && `${cut(now[n])}` !== `${cut(each)}`);
  for (const each of stale) each.replaceChildren(...now[paragraphs().indexOf(each)].childNodes);
  if (span && stale.length) select(span);
  for (const field of all(".marks-field:disabled, .offered")) {
    const { value } = fresh.getElementsByName(field.name)[0] ?? field;
    if (field.matches(".offered")) suggest(field, value);
    else field.value = value;
  }
  form.dispatchEvent(new Event("redrawn"));
}
