# This example rubric is model-written, and the town's figures are made up.
prompt: The town council is deciding whether to make the buses free for everyone. Should it? Argue for your position, and answer those who disagree.
language: en
sources:
  - >-
    Bus fact sheet. A ride costs $2. The buses cost $9 million a year to run, and fares bring in $900,000.
    Collecting the fares costs $200,000 a year. Six in ten riders have no car. Most routes run every 45 minutes,
    until 7 p.m., with no service on Sundays. During a free trial last July, ridership rose by 30 percent, trips were
    four minutes faster, and complaints about behavior went from 11 to 26. One in eight of the new riders would
    otherwise have driven. The council would replace the fares by raising the sales tax a quarter of a cent per dollar.
topics:
  - id: thesis
    title: Thesis
    description: The essay takes a position on the question.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Takes a firm, specific position early on and signals the reasons behind it.
      3: Takes a clear position on the question and keeps to it.
      2: Has a position, but it is vague, wavers or comes up only in passing.
      1: Takes no position on the question.
  - id: evidence
    title: Evidence
    description: Facts, examples and experiences back up the reasons.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Backs each reason with specific, well-chosen facts or experiences.
      3: Gives specific facts or experiences for most reasons.
      2: Gives only a detail or two, or examples that are general or beside the point.
      1: Offers opinions with nothing to back them up.
  - id: reasoning
    title: Reasoning
    description: The writer explains why the evidence supports the position.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Shows step by step what the evidence means and why it matters to the position.
      3: Explains how most of the evidence supports the position.
      2: Begins to explain, but skips steps or repeats the point.
      1: Leaves the reader to work out how the ideas support a position.
  - id: counterclaim
    title: Counterclaim
    description: The essay raises an opposing view and answers it.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: States a serious objection fairly and answers it with reasons or evidence.
      3: Names an objection and gives it a brief answer.
      2: Mentions the other side, but brushes it off or leaves it unanswered.
      1: Does not mention the other side.
  - id: structure
    title: Organization
    description: Ideas are grouped and ordered so that a reader can follow them.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Each paragraph has one job and leads into the next, from the introduction to a conclusion that follows from them.
      3: Has a beginning, a middle and an end, with related ideas in the same paragraph.
      2: Groups some ideas, but paragraphs, an opening or an ending are missing or out of place.
      1: Jumps from one idea to another with no plan.
  - id: style
    title: Style
    description: Words, sentences and tone suit a formal argument.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Chooses exact words, varies its sentences and keeps a formal voice throughout.
      3: Uses clear wording and some variety of sentences, in a mostly formal voice.
      2: Is often chatty, vague or repetitive.
      1: Uses very limited or slangy wording, in sentences that all sound alike or ramble.
  - id: conventions
    title: Conventions
    description: Spelling, grammar, capital letters and punctuation are correct.
    levels: {Beginning: 1, Developing: 2, Proficient: 3, Advanced: 4}
    descriptors:
      4: Has hardly any mistakes.
      3: Has some mistakes, which do not slow the reader down.
      2: Has frequent mistakes, which slow the reader down.
      1: Has mistakes in nearly every sentence, and is hard to read.
