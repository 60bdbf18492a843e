// The review page. Each module wires up its own part of it.
import "./review/bank.js";
import "./review/keys.js";
import "./review/offers.js";
import { all, changed } from "./review/page.js";
import "./review/saving.js";
import "./review/trail.js";

// On a slow network, the teacher may begin before these scripts come.
for (const box of all("[type=radio], [type=checkbox]")) if (box.checked !== box.defaultChecked) changed(box);
for (const field of all("textarea, [type=text]")) if (field.value !== field.defaultValue) changed(field);
