"""The paper's methods by name."""

from rubricate.organization.persing.baselines import Average, Nearest
from rubricate.organization.persing.neighbours import VARIANTS
from rubricate.organization.persing.regression import Regression
from rubricate.organization.scorer import Method

METHODS: dict[str, Method] = {
    "avg": Average(),
    "hp": Nearest("hp", "hp-mean"),
    **{variant: Nearest("hp", variant) for variant in VARIANTS["hp"]},
    "hs": Nearest("hs", "hs-mean-mean"),
    **{variant: Nearest("hs", variant) for variant in VARIANTS["hs"]},
    "rl": Regression(("linear",)),
    "rs": Regression(("string",)),
    "ra": Regression(("alignment",)),
    "rls": Regression(("linear", "string")),
    "rla": Regression(("linear", "alignment")),
    "rsa": Regression(("string", "alignment")),
    "rlsa": Regression(("linear", "string", "alignment")),
}
