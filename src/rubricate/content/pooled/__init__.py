"""The default content model: logistic multiple-instance learning that starts from the rubric's wording."""
