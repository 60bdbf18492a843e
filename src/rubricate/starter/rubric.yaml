# Replace this example with your own assignment. Lines that start with # are notes; remove the # to use one.

prompt: Explain what leads to coral bleaching.
language: en

topics:
  # `id` heads this topic's column in the score sheet.
  # `description` works best as the claim that a good essay makes, in a student's words.
  - id: cause
    description: Warmer water stresses the coral.
    title: What sets it off              # what a student sees; it keeps the description out of their feedback
    scale: {min: 0, max: 2, step: 1}     # the default; for yes or no, use max: 1
    levels: {Omitted: 0, Partial: 1, Complete: 2}    # names that you can type instead of numbers
    references:                          # other ways to say it, which sharpen the first pass
      - When the sea heats up, coral cannot cope.
    misconceptions:                      # wrong ideas to point out; they earn nothing
      - Pollution paints the coral white.
    feedback:                            # your own words for a score, in place of the default ones
      0: Think about what changes in the sea before coral turns white.
    # example: https://example.org/coral # a worked example, linked from the advice

  - id: effect
    description: The coral expels the algae that feed it and give it its colour.
    # weight: 2                          # counts double in the total

  # A topic's kind is inferred from its wording. Set it where that goes wrong.
  # - id: conventions
  #   description: Spelling and punctuation are correct.
  #   kind: skill                        # content, move, skill or manual
  #   aspects: [spelling, punctuation]   # which moves or skills, the main one first

  # - id: deadline
  #   description: Handed in on time.
  #   kind: manual                       # you score it yourself, and it counts toward the total
