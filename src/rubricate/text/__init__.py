"""An essay cut into paragraphs, sentences and words."""
