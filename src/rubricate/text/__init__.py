"""From raw text to sentences, paragraphs and vectors."""
