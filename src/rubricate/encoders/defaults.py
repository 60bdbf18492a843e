"""Which encoder is used where none is named."""

import os

from rubricate.encoders import multilingual
from rubricate.encoders.encoder import DEFAULT_DIGEST, DEFAULT_NAME, SETTING, Encoder, open_encoder
from rubricate.languages import language_code
from rubricate.languages.detection import detect_language
from rubricate.rubric import Rubric
from rubricate.runtime import Progress, silent


def default_encoder(rubric: Rubric, progress: Progress = silent) -> Encoder:
    """RUBRICATE_ENCODER's, or else the English one, if the rubric's language and its wording are English."""
    languages = {language_code(rubric.language), None if rubric.is_terse else detect_language(rubric.wording)}
    usual = DEFAULT_NAME if languages <= {"en", None} else multilingual.NAME
    return open_encoder(os.environ.get(SETTING) or usual, progress)


def default_digests() -> set[str]:
    """Of every encoder that `default_encoder` may have given. Nothing is downloaded for the sake of this."""
    return {DEFAULT_DIGEST, multilingual.DIGEST} | ({open_encoder().id.digest} if os.environ.get(SETTING) else set())
