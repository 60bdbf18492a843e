# A model-written starter rubric for a literary analysis. Reword, add or remove whatever does not fit your class.
# Before you use it, replace each description that starts with "Fill this in".

# Put your question here, and remove the # before it.
# prompt: How does the author of ... develop a theme?
language: en

topics:
  - id: thesis
    title: Thesis
    description: The essay makes an arguable claim about the work.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Makes a specific claim about what the work means and how the author conveys it.
      3: Makes a clear claim that goes beyond the plot.
      2: Makes a claim that is obvious or very broad.
      1: Retells or names the work without making a claim.

  - id: theme
    title: Understanding of the work
    description: "Fill this in: replace this sentence with what a careful reader would say that the work shows."
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Explores this meaning in depth, including its complications.
      3: Explains this meaning accurately.
      2: Touches on this meaning, or partly misreads it.
      1: Misses or misreads this meaning.

  - id: evidence
    title: Textual evidence
    description: Quotations and details from the work support each point.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Works a well-chosen quotation into every point.
      3: Supports most points with a relevant quotation or detail.
      2: Refers to the work only in general, or quotes passages that do not fit.
      1: Does not draw on the work.

  - id: analysis
    title: Analysis
    description: The writer explains how each quotation supports the thesis.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Shows how the author's particular words and choices create the meaning.
      3: Explains how most quotations support the thesis.
      2: Paraphrases the quotations more than it interprets them.
      1: Summarizes without interpreting.

  - id: structure
    title: Organization
    description: The paragraphs follow the argument and not just the plot.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Builds from point to point, between a purposeful introduction and conclusion.
      3: Has an introduction, a paragraph for each point and a conclusion.
      2: Lacks a part, or has paragraphs that wander.
      1: Has no order that a reader can follow.

  - id: style
    title: Style
    description: The wording and tone suit an academic essay.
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
