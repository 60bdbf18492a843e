"use strict";

function showProgress(card, { busy, stage, done, total, error }) {
  const bar = card.querySelector("progress");
  if (busy) {
    card.querySelector("[data-stage]").textContent = stage;
    card.querySelector("[data-steps]").textContent = total ? `: ${done.toLocaleString()} of ${total.toLocaleString()}` : "";
    if (total) bar.value = done / total;
    else bar.removeAttribute("value");
  } else if (error || "reload" in card.dataset) {
    location.reload();
  } else {
    delete card.dataset.progress;
    card.querySelector("[role=status]").textContent = "The suggestions are ready.";
    for (const part of card.querySelectorAll("progress, .hint, a")) part.hidden = !part.hidden;
  }
}

async function watchReader() {
  const card = document.querySelector("[data-reading]");
  const response = card && (await fetch(card.dataset.reading, { headers: { Accept: "application/json" } }).catch(() => null));
  if (response?.ok) {
    const { read, to_read: all } = await response.json();
    card.querySelector("[data-count]").textContent = all ? `${read} of ${all} requests answered.` : "finished. Reload to see what it adds.";
    Object.assign(card.querySelector("progress"), all ? { max: all, value: read } : { max: 1, value: 1 });
    if (!all) delete card.dataset.reading;
  }
  setTimeout(watchReader, 2000);
}

async function watchProgress() {
  const card = document.querySelector("[data-progress]");
  if (card) {
    const response = await fetch(card.dataset.progress, { headers: { Accept: "application/json" } }).catch(() => null);
    if (response?.ok) showProgress(card, await response.json());
    else card.querySelector("[data-stage]").textContent = "Waiting for rubricate to answer…";
  }
  setTimeout(watchProgress, 700);
}

// A download is tried again unasked, so a failure can end by itself.
async function watchFailure() {
  const card = document.querySelector("[data-failed]");
  const response = card && (await fetch(card.dataset.failed, { headers: { Accept: "application/json" } }).catch(() => null));
  if (response?.ok && !(await response.json()).error) location.reload();
  else setTimeout(watchFailure, 2000);
}

watchProgress();
watchFailure();
watchReader();
