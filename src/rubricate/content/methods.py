"""Every content method by name, and what their model files hold."""

from functools import partial

from rubricate.content.hellman.fallback import Patched
from rubricate.content.hellman.grading import Line
from rubricate.content.hellman.knn import Knn, fit_knn
from rubricate.content.hellman.olr import Olr, Removal, fit_olr
from rubricate.content.hellman.ordinal import Ordinal
from rubricate.content.hellman.search import Index
from rubricate.content.hellman.settings import DEFAULT, OPTIONS, ContentSettings
from rubricate.content.hellman.spaces import Lsa, Sbert, Tfidf
from rubricate.content.pooled.model import PooledMil
from rubricate.content.scorer import Method

__all__ = ["DEFAULT", "OPTIONS", "RECORDS", "ContentSettings", "method_for"]

RECORDS = (Index, Knn, Line, Lsa, Olr, Ordinal, Patched, Removal, Sbert, Tfidf)


def method_for(settings: ContentSettings, *, measured: bool = True) -> Method:
    """Unless `measured`, a method that needs no held-out scores for itself gives NaN for them, and is faster."""
    if settings.method == DEFAULT:
        return PooledMil.fit
    return partial(fit_olr, measured=measured) if settings.method == "olr" else partial(fit_knn, settings)
