"""Persing, Davis and Ng (2010), "Modeling Organization in Student Essays": its labels and all its scorers."""

from rubricate.organization.persing.labeller import HeuristicLabeller
from rubricate.organization.persing.methods import METHODS
from rubricate.organization.persing.regression import FEATURE_GROUPS, Regression

__all__ = ["FEATURE_GROUPS", "METHODS", "HeuristicLabeller", "Regression"]
