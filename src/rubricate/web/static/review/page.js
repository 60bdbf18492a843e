export const $ = (id) => document.getElementById(id);
export const form = $("review");
export const all = (selector, within = form) => [...within.querySelectorAll(selector)];
export const clamp = (n, items) => Math.max(0, Math.min(n, items.length - 1));
export const copyOf = (template) => $(template).content.firstElementChild.cloneNode(true);

// For a change that a script has made. One that the teacher makes in a field sends this event by itself.
export const changed = (field) => field.dispatchEvent(new Event("input", { bubbles: true }));

export const spansIn = (listed) =>
  [...listed.matchAll(/(\d+)-(\d+)/g)].map(([, start, end]) => ({ start: Number(start), end: Number(end) }));
export const spanText = ({ start, end }) => `${start}-${end}`;
export const overlap = (a, b) => Math.max(a.start, b.start) < Math.min(a.end, b.end);

// Nothing, if the server does not answer.
export const load = (path) =>
  fetch(path, { headers: { Accept: "application/json" } })
    .then((response) => (response.ok ? response.json() : []))
    .catch(() => []);
