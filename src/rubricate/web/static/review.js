// The review page. Each module wires up its own part of it.
import "./review/bank.js";
import "./review/keys.js";
import "./review/offers.js";
import "./review/saving.js";
import "./review/trail.js";
