# A model-written starter rubric for an explanatory essay. Reword, add or remove whatever does not fit your class.
# Before you use it, replace each description that starts with "Fill this in".

# Put your question here, and remove the # before it.
# prompt: Explain how ... and why it matters.
language: en

topics:
  - id: focus
    title: Thesis
    description: The introduction states what the essay will explain.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: States a specific central idea and previews its parts.
      3: States a clear central idea.
      2: Names the subject, but no idea about it.
      1: Does not make the subject clear.

  - id: understanding
    title: Understanding of the subject
    description: "Fill this in: replace this sentence with the most important thing that a good essay says about the subject."
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Explains it accurately and completely, including how or why.
      3: Explains it accurately, with small gaps.
      2: Mentions it, but explains little or makes a mistake.
      1: Leaves it out or gets it wrong.

  - id: details
    title: Supporting details
    description: Facts, definitions and examples develop each point.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Develops every point with specific, well-chosen details.
      3: Develops most points with relevant details.
      2: Gives few details, or ones that do not fit the point.
      1: Gives almost no details.

  - id: structure
    title: Organization
    description: Related ideas are grouped, and transitions connect them.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Gives each paragraph one idea, in an order that helps the reader understand.
      3: Groups related ideas in paragraphs, with some transitions.
      2: Groups some ideas, but the order is hard to follow.
      1: Lists ideas in no order.

  - id: conclusion
    title: Conclusion
    description: The ending draws the explanation together.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Draws the points together and says why they matter.
      3: Sums up the main points.
      2: Ends with a bare closing line or a repeat of the opening.
      1: Stops without a conclusion.

  - id: vocabulary
    title: Word choice
    description: The words are precise and suit the subject.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Uses precise and varied words, including the subject's own terms.
      3: Uses clear words and some of the subject's terms.
      2: Relies on general or repeated words.
      1: Uses words that are too vague to inform the reader.

  - id: conventions
    title: Conventions
    description: Spelling, grammar, capital letters and punctuation are correct.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Has been proofread, and hardly any errors remain.
      3: Has a few errors, and the meaning is always clear.
      2: Has enough errors to get in the reader's way.
      1: Has so many errors that the meaning is often lost.
