"""Every content method by name."""

from functools import partial

from rubricate.content.hellman.knn import fit_knn
from rubricate.content.hellman.olr import fit_olr
from rubricate.content.hellman.settings import DEFAULT, OPTIONS, ContentSettings
from rubricate.content.pooled.model import PooledMil
from rubricate.content.scorer import Method

__all__ = ["DEFAULT", "OPTIONS", "ContentSettings", "method_for"]


def method_for(settings: ContentSettings, *, measured: bool = True) -> Method:
    """Unless `measured`, a method that needs no held-out scores for itself gives NaN for them, and is faster."""
    if settings.method == DEFAULT:
        return PooledMil.fit
    return partial(fit_olr, measured=measured) if settings.method == "olr" else partial(fit_knn, settings)
