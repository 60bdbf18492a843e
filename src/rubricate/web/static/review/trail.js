// Back leads through the essays that this tab has shown, wherever the queue has moved since.
import { $, form } from "./page.js";

const address = new URL(location);
address.searchParams.delete("stopped");
history.replaceState(null, "", address);

const { page, assignment } = form.dataset;
const trail = JSON.parse(sessionStorage.getItem(`trail:${assignment}`) ?? "[]");
if (trail.at(-2) === page) trail.pop();
else if (trail.at(-1) !== page) trail.push(page);
sessionStorage.setItem(`trail:${assignment}`, JSON.stringify(trail));
if (trail.length > 1) $("back").href = trail.at(-2) + address.search;
