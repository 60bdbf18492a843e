"use strict";

const topics = document.getElementById("topics");
const addTopic = document.getElementById("add-topic");

addTopic.addEventListener("click", () => {
  topics.append(document.getElementById("blank-topic").content.cloneNode(true));
  topics.lastElementChild.querySelector("[name=topic_title]").focus();
});

topics.addEventListener("click", ({ target }) => {
  const card = target.closest("[data-remove]")?.closest("li");
  if (!card) return;
  const written = card.querySelector("[name=topic_description]").value.trim();
  if (written && !confirm("Remove this topic from the rubric?")) return;
  card.remove();
  addTopic.focus();
});
