// What the pages inside an LMS do. Each part acts only on its own page.
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

document.getElementById("answer")?.submit();

const closeRegistration = () => (opener ?? parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
if (document.querySelector("[data-registered=done]")) closeRegistration();
document.getElementById("close")?.addEventListener("click", closeRegistration);

function localize(part) {
  for (const time of part?.querySelectorAll("time") ?? []) {
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  }
}
localize(document);

document.querySelector("[data-limit]")?.addEventListener("change", ({ target }) => {
  const size = [...target.files].reduce((sum, file) => sum + file.size, 0);
  target.setCustomValidity(size > 0.999 * target.dataset.limit ? target.dataset.tooLarge : "");
  target.reportValidity();
});

// An assignment that is chosen in the new window must reach the LMS from this frame.
document.querySelector("[data-relay]")?.addEventListener("click", async ({ target: { dataset } }) => {
  for (let tries = 0; tries < 5400; tries++) {
    await pause(2000);
    if ((await fetch(dataset.relay).catch(() => null))?.status === 200) return location.assign(dataset.relay);
  }
}, { once: true });

for (let wait = 1000; document.querySelector("[data-busy-page]"); wait = Math.min(wait * 1.3, 30_000)) {
  await pause(wait);
  const page = await fetch(location.href).then((answer) => answer.text(), () => "");
  const fresh = new DOMParser().parseFromString(page, "text/html").getElementById("live");
  const [shown, focused] = [document.getElementById("live"), document.activeElement.id];
  localize(fresh);
  if (!fresh || fresh.isEqualNode(shown)) continue;
  shown.replaceWith(fresh);
  document.getElementById(focused)?.focus();
}
