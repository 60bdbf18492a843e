"""Which encoder is used where none is named."""

import os
from collections.abc import Sequence

from rubricate.encoders import multilingual
from rubricate.encoders.encoder import DEFAULT_DIGEST, DEFAULT_NAME, SETTING, Encoder, open_encoder
from rubricate.languages import language_code
from rubricate.languages.detection import detect_language, prevailing_language
from rubricate.rubric import Rubric
from rubricate.runtime import Progress, silent


def default_encoder(rubric: Rubric, essays: Sequence[str] = (), progress: Progress = silent) -> Encoder:
    """RUBRICATE_ENCODER's, or else the English one, if the rubric's language, its wording and the class are English."""
    languages = {language_code(rubric.language), detect_language(rubric.wording), prevailing_language(essays)}
    usual = DEFAULT_NAME if languages <= {"en", None} else multilingual.NAME
    return open_encoder(os.environ.get(SETTING) or usual, progress)


def default_digests() -> set[str]:
    """Of every encoder that `default_encoder` may have given. Nothing is downloaded for the sake of this."""
    return {DEFAULT_DIGEST, multilingual.DIGEST} | ({open_encoder().id.digest} if os.environ.get(SETTING) else set())
