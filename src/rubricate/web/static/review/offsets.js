// Between the browser's selection and offsets into the essay. Those count code points, and the browser counts halves.
import { $, all } from "./page.js";

export const paragraphs = (within = $("text")) => all("p[data-start]", within);
const startOf = (paragraph) => Number(paragraph.dataset.start);
export const paragraphAt = (offset) => paragraphs().findLast((each) => startOf(each) <= offset) ?? paragraphs()[0];

// One code point for each offset. What lies between paragraphs is white space.
const letters = [];
for (const paragraph of paragraphs()) {
  while (letters.length < startOf(paragraph)) letters.push("\n");
  for (const letter of paragraph.textContent) letters.push(letter);
}
export const textOf = ({ start, end }) => letters.slice(start, end).join("");

export const words = [];
letters.forEach((letter, at) => {
  if (!letter.trim()) return;
  // A script without spaces is selected a character at a time.
  if (words.at(-1)?.end === at && !/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u.test(letter)) words.at(-1).end++;
  else words.push({ start: at, end: at + 1 });
});

function offsetIn(paragraph, node, offset) {
  const before = new Range();
  before.selectNodeContents(paragraph);
  const side = before.comparePoint(node, offset);
  if (side < 0) return startOf(paragraph);
  if (side === 0) before.setEnd(node, offset);
  return startOf(paragraph) + [...before.toString()].length;
}

// The part of the selection that lies in the essay, without white space at its ends.
export function selected() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const touched = paragraphs().filter((each) => range.intersectsNode(each));
  if (!touched.length) return null;
  let start = offsetIn(touched[0], range.startContainer, range.startOffset);
  let end = offsetIn(touched.at(-1), range.endContainer, range.endOffset);
  while (start < end && !letters[start].trim()) start++;
  while (start < end && !letters[end - 1].trim()) end--;
  return start < end ? { start, end } : null;
}

function pointAt(offset, paragraph) {
  const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  let left = textOf({ start: startOf(paragraph), end: offset }).length;
  while (walker.nextNode()) {
    if (left <= walker.currentNode.length) return [walker.currentNode, left];
    left -= walker.currentNode.length;
  }
  return [paragraph, paragraph.childNodes.length];
}

export function rangeOf({ start, end }) {
  const range = new Range();
  range.setStart(...pointAt(start, paragraphAt(start)));
  range.setEnd(...pointAt(end, paragraphAt(end - 1)));
  return range;
}

export function select(span) {
  getSelection().removeAllRanges();
  if (span) getSelection().addRange(rangeOf(span));
}

// Colours these spans by the style sheet's rule of this name, where the browser can.
export const tint = (name, spans) => CSS.highlights?.set(name, new Highlight(...spans.map(rangeOf)));
