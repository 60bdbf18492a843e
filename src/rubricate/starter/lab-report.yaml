# A model-written starter rubric for a lab report. Reword, add or remove whatever does not fit your class.
# Before you use it, replace each description that starts with "Fill this in".

# Put your question here, and remove the # before it.
# prompt: Report on your investigation of how ... affects ...
language: en

topics:
  - id: hypothesis
    title: Hypothesis
    description: We predicted how changing one variable would affect another, and why.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Makes a testable prediction that names both variables and gives a scientific reason.
      3: Makes a testable prediction that names both variables.
      2: Makes a prediction that is vague or cannot be tested.
      1: Makes no prediction.

  - id: method
    title: Method
    description: We changed one variable, measured another and kept the rest the same in each trial.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Gives the steps, amounts and controls, so that someone else could repeat the experiment.
      3: Gives the main steps and says what was kept the same.
      2: Leaves out steps or controls that matter.
      1: Does not say what was done.

  - id: results
    title: Results
    description: "Fill this in: replace this sentence with the pattern that the measurements should show."
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Describes the pattern, with measurements and units, and notes any that do not fit.
      3: Describes the pattern, with some measurements.
      2: Gives measurements without the pattern, or the pattern without measurements.
      1: Does not report what happened.

  - id: science
    title: The science behind it
    description: "Fill this in: replace this sentence with the scientific idea that accounts for the results."
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Uses the idea correctly to account for the results, step by step.
      3: States the idea correctly and connects it to the results.
      2: Names the idea, but does not connect it or gets part of it wrong.
      1: Leaves the idea out or gets it wrong.

  - id: error
    title: Sources of error
    description: Something in the equipment or procedure could have made the measurements inaccurate.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Names specific sources of error, their effect on the results and a way to reduce them.
      3: Names a specific source of error and its effect.
      2: Names only a general source, such as human error.
      1: Names no source of error.

  - id: figures
    title: Tables and graphs
    description: Tables and graphs are accurate, titled and labelled with units.
    manual: true  # the text cannot show this, so you score it
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: All are accurate and fully labelled, and the graph suits the data.
      3: They are accurate, with a label or unit missing.
      2: They are incomplete or have mistakes in plotting.
      1: They are missing or cannot be read.

  - id: conventions
    title: Conventions
    description: Spelling, grammar, capital letters and punctuation are correct.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Has been proofread, and hardly any errors remain.
      3: Has a few errors, and the meaning is always clear.
      2: Has enough errors to get in the reader's way.
      1: Has so many errors that the meaning is often lost.
