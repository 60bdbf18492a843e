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

// What was inferred from the old wording may not hold for the new.
topics.addEventListener("input", ({ target }) => {
  if (!["topic_title", "topic_description", "topic_descriptors"].includes(target.name)) return;
  target.closest("li").querySelector("[name=topic_kind]").options[0].text = "Automatic";
});
