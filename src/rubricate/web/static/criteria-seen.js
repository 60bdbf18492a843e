// An essay whose suggestion has been on the screen cannot be scored blind, so the server hears of each group in view.
import { post } from "./criteria-outbox.js";

const address = document.getElementById("saving").dataset.seen;
const watcher = new IntersectionObserver((changes) => {
  for (const { target: card } of changes.filter(({ isIntersecting }) => isIntersecting)) {
    watcher.unobserve(card);
    const rows = [...card.querySelectorAll(".answer[data-score='']:not([data-suggested=''])")];
    if (rows.length) post(address, rows.map((row) => row.dataset.essay));
  }
});
for (const card of document.querySelectorAll(".group, .pair")) watcher.observe(card);
