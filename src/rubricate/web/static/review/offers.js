// Banked comments that were put on sentences like this essay's. None is added unless the teacher takes it.
import { bank, loaded, use } from "./bank.js";
import { tint } from "./offsets.js";
import { all, copyOf, form, load } from "./page.js";
import { addRemark, finish, place, remarks } from "./remarks.js";

const spans = new Map();
const paint = () => tint("offered", [...spans.values()]);

export function nextOffer() {
  const buttons = all(".offer [data-take]");
  buttons[(buttons.indexOf(document.activeElement) + 1) % buttons.length]?.focus();
}

function show(offer) {
  const match = bank.find((own) => own.words === offer.words);
  if (!match || remarks().some((card) => card.querySelector("textarea").value.trim() === offer.words)) return;
  const element = copyOf("new-offer");
  element.querySelector("span").textContent = offer.words;
  place(element, offer);
  spans.set(element, offer);
  element.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    if (target.matches("[data-take]")) use(addRemark(offer).querySelector("textarea"), match);
    spans.delete(element);
    element.remove();
    paint();
    finish();
  });
}

form.addEventListener("redrawn", paint);
loaded.then(async () => {
  if (bank.length) (await load(`${form.dataset.page}/offers.json`)).forEach(show);
  paint();
});
