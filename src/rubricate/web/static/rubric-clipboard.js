// The clipboard's HTML as a file, if it holds a table of several rows and columns. Its plain text has lost the cells.
export function copiedTable({ clipboardData }) {
  const html = clipboardData.getData("text/html");
  const count = (tag) => html.match(tag)?.length ?? 0;
  const rows = count(/<tr[\s>]/gi);
  return rows > 1 && count(/<t[dh][\s>]/gi) > rows ? new File([html], "pasted.html") : null;
}
