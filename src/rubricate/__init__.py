"""Score essays against a rubric, and show the sentences that earned each score."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rubricate.errors import InputError as InputError
    from rubricate.errors import RubricateWarning as RubricateWarning
    from rubricate.essay import Essay as Essay
    from rubricate.evaluation.experiment import evaluate as evaluate
    from rubricate.formats.essays import iter_essays as iter_essays
    from rubricate.formats.essays import read_essays as read_essays
    from rubricate.formats.rubrics import read_rubric as read_rubric
    from rubricate.model import Model as Model
    from rubricate.model import load as load
    from rubricate.model.suggesting import suggest as suggest
    from rubricate.model.suggesting import suggest_references as suggest_references
    from rubricate.model.training import train as train
    from rubricate.reader.settings import SecondReader as SecondReader
    from rubricate.report import write_report as write_report
    from rubricate.result import Result as Result
    from rubricate.revision.drafts import compare as compare
    from rubricate.rubric import Rubric as Rubric

# Each name is imported on first use, so that `rubricate --help` does not wait for NumPy.
_HOMES = {
    "Essay": "essay",
    "InputError": "errors",
    "Model": "model",
    "SecondReader": "reader.settings",
    "Result": "result",
    "Rubric": "rubric",
    "RubricateWarning": "errors",
    "compare": "revision.drafts",
    "evaluate": "evaluation.experiment",
    "iter_essays": "formats.essays",
    "load": "model",
    "read_essays": "formats.essays",
    "read_rubric": "formats.rubrics",
    "suggest": "model.suggesting",
    "suggest_references": "model.suggesting",
    "train": "model.training",
    "write_report": "report",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'rubricate' has no attribute '{name}'")
        return getattr(import_module(f"rubricate.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
