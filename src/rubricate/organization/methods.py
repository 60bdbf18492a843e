"""Every organization method by name. The paper's work on the paper's labels; the default has its own labeller."""

from rubricate.organization import persing
from rubricate.organization.coherence.model import Coherence
from rubricate.organization.scorer import Method

DEFAULT = "default"
METHODS: dict[str, Method] = {DEFAULT: Coherence.fit, **persing.METHODS}
