// The Release page's line about the check of consistency. Scores that are still in the outbox matter more than its count.
const line = document.getElementById("consistency");
const { pathname } = line.querySelector("a");

function warn(words, loud) {
  line.querySelector("span").textContent = `: ${words}`;
  if (loud) line.className = "notice";
}

if (Object.keys(localStorage).some((key) => key.startsWith(`${line.dataset.outbox} `))) {
  warn("some scores that you gave in this browser are not saved yet, and opening that page saves them.", true);
} else {
  const answer = await fetch(`${pathname}/count`, { headers: { Accept: "application/json" } }).catch(() => null);
  if (answer?.ok) {
    const count = await answer.json();
    warn(`${count === 1 ? "1 pair has" : `${count || "no"} pairs have`} nearly the same evidence and different scores.`, count);
  }
}
