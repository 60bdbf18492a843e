"""Our own model, a second reader and both together, on the same splits."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rubricate.evaluation.cross_validation import CrossValidation
from rubricate.evaluation.figures import Predictions
from rubricate.evaluation.held_out import HeldOut
from rubricate.model.claims import ClaimCheck
from rubricate.model.second_reading import ScoredReadings
from rubricate.model.stages import Screening, SettingAside
from rubricate.numeric import Floats
from rubricate.reader.calibration import ReaderCalibration
from rubricate.reader.settings import SecondReader
from rubricate.runtime import silent
from rubricate.scoring import Config, Corpus


def read_once(reader: SecondReader, corpus: Corpus, config: Config) -> ScoredReadings:
    """One request for each essay serves every split, and `train` too. None of these stages sees a score."""
    for kind in (SettingAside, Screening, ClaimCheck):
        if stage := kind.fit(replace(corpus, progress=silent), config)[0]:
            corpus = stage.apply(corpus)
    return ScoredReadings.of(reader, corpus)


def join_held_out(
    readings: ScoredReadings, validations: Sequence[CrossValidation], parts: Sequence[Sequence[HeldOut]]
) -> tuple[ReaderCalibration, dict[str, Floats]]:
    """Also (score, expected) x essays for each column, with NaN for the examples and for essays never held out."""
    everyone, own = np.arange(len(readings.texts)), dict[str, Floats]()
    for validation, held_out in zip(validations, parts, strict=True):
        pooled = Predictions.pool([part.given for part in held_out])
        essays, rows = np.unique(pooled.essays, return_index=True)
        table = np.full((2, len(everyone), len(validation.columns)), np.nan)
        table[:, essays] = pooled.score[rows], pooled.expected[rows]
        own |= {id: table[:, :, n] for n, id in enumerate(validation.columns)}
    splits = [(np.isin(everyone, split.train), np.isin(everyone, split.test)) for split in validations[0].splits]
    calibration, found = readings.calibrate(own, splits)
    read = np.isin(everyone, list(readings.answers))
    return calibration, {id: np.where(read, each.joined, np.nan) for id, each in found.items()}
