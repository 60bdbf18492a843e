"use strict";

setUpTable();

// The report's panels point at an essay's row. Here they can lead straight to the essay.
for (const link of document.querySelectorAll('a[href^="#essay-"]')) {
  link.href = byId(link.hash.match(/essay-\d+/)[0]).querySelector("a").href;
}
