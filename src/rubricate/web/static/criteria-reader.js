// The whole essay, in a dialog over the list, with its row's scores.
import { say } from "./criteria-scores.js";

export const dialog = document.getElementById("whole");
export let reading = null;

export async function open(row) {
  const answer = await fetch(row.querySelector(".whose").dataset.whole, { redirect: "manual", signal: AbortSignal.timeout(8000) }).catch(() => null);
  const html = answer?.ok && (await answer.text().catch(() => null));
  if (!html) return say("The essay could not be opened. It may have been deleted, or rubricate is not answering.", true);
  reading = row;
  dialog.replaceChildren(...new DOMParser().parseFromString(html, "text/html").body.childNodes);
  const scores = row.querySelector(".scores").cloneNode(true);
  const field = row.closest(".group")?.querySelector(".scores .for-keys");
  if (field) scores.firstElementChild.append(Object.assign(field.cloneNode(), { ariaLabel: "Its score" }));
  dialog.querySelector("footer").append(scores);
  if (!dialog.open) dialog.showModal();
  dialog.querySelector(".reading").focus();
  dialog.querySelector("mark")?.scrollIntoView({ block: "center" });
}
