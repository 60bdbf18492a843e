# A model-written starter rubric for an argument. Reword, add or remove whatever does not fit your class.

# Put your question here, and remove the # before it.
# prompt: Should our school ...? Argue for your position.
language: en

topics:
  - id: claim
    title: Claim
    description: The essay takes a position that others could dispute.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: States a precise position and the reasons for it in the introduction.
      3: States a clear position that answers the question.
      2: Suggests a position, but it is vague or changes along the way.
      1: Does not take a position.

  - id: evidence
    title: Evidence
    description: Facts, examples or quotations support each reason.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Supports each reason with specific and convincing evidence.
      3: Supports most reasons with relevant evidence.
      2: Gives evidence that is thin, general or off the point.
      1: Gives opinions without evidence.

  - id: reasoning
    title: Reasoning
    description: The writer explains how the evidence supports the claim.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Explains fully why each piece of evidence matters to the claim.
      3: Links most of the evidence to the claim.
      2: Restates the evidence more than it explains it.
      1: Does not link the evidence to the claim.

  - id: counterclaim
    title: Counterclaim
    description: The essay considers an opposing view and answers it.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Gives a strong opposing view its due, then shows why the claim still holds.
      3: Raises an opposing view and replies to it.
      2: Raises an opposing view but does not reply.
      1: Leaves out opposing views.

  - id: structure
    title: Organization
    description: The argument is easy to follow from its introduction to its conclusion.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Orders its paragraphs so that the argument builds, with transitions that show how.
      3: Has an introduction, a paragraph for each reason and a conclusion.
      2: Lacks a part, or mixes several ideas in a paragraph.
      1: Has no order that a reader can follow.

  - id: style
    title: Style
    description: The wording and tone suit a formal argument.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Uses exact words and varied sentences, in a formal tone throughout.
      3: Uses clear words, in a mostly formal tone.
      2: Slips into casual, vague or repeated wording.
      1: Uses wording that is too casual or limited for the task.

  - id: conventions
    title: Conventions
    description: Spelling, grammar, capital letters and punctuation are correct.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Has been proofread, and hardly any errors remain.
      3: Has a few errors, and the meaning is always clear.
      2: Has enough errors to get in the reader's way.
      1: Has so many errors that the meaning is often lost.
