# A model-written starter rubric for an answer of one paragraph. Reword, add or remove whatever does not fit your class.
# Before you use it, replace each description that starts with "Fill this in".

# Put your question here, and remove the # before it.
# prompt: According to the reading, why ...? Use details from it to explain.
language: en

topics:
  - id: answer
    title: Correct answer
    description: "Fill this in: replace this sentence with the correct answer, as a student would put it."
    levels: {Missing: 0, Partial: 1, Complete: 2}
    descriptors:
      2: Gives the whole answer correctly.
      1: Gives part of the answer.
      0: Gives a wrong answer, or none.

  - id: evidence
    title: Evidence
    description: A quotation, fact or example supports the answer.
    levels: {Missing: 0, Partial: 1, Complete: 2}
    descriptors:
      2: Gives specific evidence that fits the answer.
      1: Gives evidence that is general or only partly fits.
      0: Gives no evidence.

  - id: reasoning
    title: Reasoning
    description: The writer explains how the evidence supports the answer.
    levels: {Missing: 0, Partial: 1, Complete: 2}
    descriptors:
      2: Explains clearly how the evidence leads to the answer.
      1: Begins to explain, or only repeats the evidence.
      0: Gives no explanation.

  - id: conventions
    title: Conventions
    description: The answer is in complete sentences, with correct spelling and punctuation.
    levels: {Missing: 0, Partial: 1, Complete: 2}
    descriptors:
      2: Has complete sentences and few errors.
      1: Has several errors, but the meaning is clear.
      0: Has errors that hide the meaning.
