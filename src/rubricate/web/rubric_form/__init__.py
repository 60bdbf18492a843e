"""A rubric as the text in the editor's fields, and back. What the teacher did not touch is kept exactly."""

from rubricate.web.rubric_form.form import RubricFields, sent_rubric

__all__ = ["RubricFields", "sent_rubric"]
