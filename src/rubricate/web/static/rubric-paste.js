import { copiedTable } from "./rubric-clipboard.js";

const { form } = document.querySelector("[name=text]");

form.elements.text.addEventListener("paste", (event) => {
  const table = copiedTable(event);
  if (!table) return;
  event.preventDefault();
  const transfer = new DataTransfer();
  transfer.items.add(table);
  form.elements.html.files = transfer.files;
  form.elements.text.value = event.clipboardData.getData("text/plain") || " ";
  form.requestSubmit(form.querySelector("button.primary"));
});

// On coming back to the page, the box is all that counts.
addEventListener("pageshow", () => (form.elements.html.value = ""));
