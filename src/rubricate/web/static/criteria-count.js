const line = document.getElementById("consistency");
const answer = await fetch(`${line.querySelector("a").href}/count`, { headers: { Accept: "application/json" } }).catch(() => null);
if (answer?.ok) {
  const count = await answer.json();
  const pairs = count === 1 ? "1 pair has" : `${count || "no"} pairs have`;
  line.querySelector("span").textContent = `: ${pairs} nearly the same evidence and different scores.`;
  if (count) line.className = "notice";
}
