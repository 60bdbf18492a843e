"""Each limit and threshold that the manual states is the code's own."""

import re
from pkgutil import resolve_name

import pytest

import rubricate
from rubricate.content.pooled.model import PooledMil
from rubricate.web.api.bodies import Window
from rubricate.web.settings import Settings
from tests.docs.manual import prose, rows

LIMITS = "docs/reference/limits.md"
WORDS = {"two thirds": 2 / 3, "half": 0.5, "a tenth": 0.1, "three": 3, "five": 5, "ten": 10}
NUMBER = rf"−?\d[\d,]*(?:\.\d+)?(?: [MG]B|%)?|{'|'.join(WORDS)}"
UNITS = {" MB": 1e6, " GB": 1e9, "%": 0.01}


def number(written):
    digits, unit = re.fullmatch(r"(.*?)( [MG]B|%)?", written).groups()
    return WORDS.get(digits) or float(digits.replace(",", "").replace("−", "-")) * UNITS.get(unit, 1)


def constants(module, *names):
    return [resolve_name(f"rubricate.{module}:{name}") for name in names]


def documents(*names):
    return constants("formats.documents.limits", *names)


SIZES = {
    "An essay that is scored": constants("essay", "LONGEST_ESSAY"),
    "The text of a document": documents("MOST_CHARACTERS"),
    "A document, or a zip": documents("MOST_FILE_BYTES"),
    "An HTML or text file": documents("MOST_MARKUP_BYTES"),
    "A Markdown file": documents("MOST_CHARACTERS") + constants("formats.documents.html", "_MOST_MARKDOWN_DEPTH"),
    "Tags": documents("MOST_TAGS"),
    "A PDF": documents("MOST_PAGES"),
    "A zip": documents("MOST_ENTRIES", "MOST_UNPACKED_BYTES", "MOST_NESTING"),
    "Reading one": constants("formats.capped", "MOST_SECONDS", "MOST_MEMORY"),
    "A line or a cell": constants("files", "LONGEST_TEXT"),
    "A workbook": constants("formats.cells", "MOST_CELLS", "MOST_BYTES"),
    "The header": constants("formats.table", "HEADER_ROWS"),
    "Lists and objects": constants("formats.rows", "DEEPEST"),
    "Ids": constants("formats.essays", "MOST_IDS_COMPARED"),
    "A cell of the CSV": constants("formats.results", "LONGEST_CELL"),
    "A scale": constants("scale", "MOST_STEPS", "LARGEST", "NARROWEST"),
    "A weight": [1 / constants("scale", "LARGEST")[0], *constants("scale", "LARGEST")],
    "A request": [Settings().upload_limit, Settings().request_limit],
    "A rubric file": constants("workspace.assignments.rubrics", "LARGEST_RUBRIC"),
    "An assignment": constants("workspace", "uploads.files.MOST_ESSAYS", "roster.members.MOST_STUDENTS"),
    "A student's": constants("workspace", "assignments.teacher.MOST_DRAFTS", "students.student.LONGEST_DRAFT"),
    "A password": constants("workspace.accounts", "SHORTEST_PASSWORD", "LONGEST_PASSWORD"),
    "Wrong passwords": [
        *constants("web.pages.signing_in", "TRIES_FOR_A_NAME", "TRIES_FOR_AN_ADDRESS"),
        constants("web.pages.signing_in", "QUARTER_HOUR")[0] / 60,
    ],
    "A session": constants("workspace.occasions", "SESSION_LIFETIME.days"),
    "A teacher's API tokens": constants("workspace.accounts", "MOST_API_TOKENS"),
    "Essays added": constants("web.api.bodies", "MOST_ADDED"),
    "Essays assessed": constants("web.api.bodies", "MOST_ASSESSED", "MOST_ASSESSED_CHARACTERS"),
    "A title or an id": constants("web.api.bodies", "LONGEST_NAME"),
    "An essay's extra": constants("web.api.bodies", "MOST_EXTRAS", "LONGEST_EXTRA"),
    "A page of a list": [*constants("web.api.bodies", "LONGEST_PAGE"), Window().limit],
    "The search for near-identical": constants("insights.likeness", "MOST_ESSAYS", "MOST_CHARACTERS"),
    "Persing": constants("organization.persing.splits", "MOST_ESSAYS", "MOST_PARAGRAPHS"),
    "Groups": constants("evaluation.validity.fairness", "MOST_GROUPS"),
    "The cache": constants("encoders.cache", "DAYS_KEPT", "MOST_VECTORS"),
}

# Each # stands for a number.
SENTENCES = {
    "docs/teacher.md": {
        "You score # essays with no suggestions": constants("workspace.marking.queue", "BLIND_SAMPLE"),
        "at least # essays before the result": constants("grading.trust", "FEWEST_TO_MEASURE"),
    },
    "docs/researcher.md": {
        "needs at least # scored essays": constants("grading.trust", "FEWEST_TO_MEASURE"),
        "The default is #.": constants("evaluation.splits", "FOLDS"),
        "Holds out a random #,": constants("evaluation.splits", "HELD_OUT"),
    },
    "docs/engineer.md": {
        "a run of # essays or more": constants("cli.assess", "FEWEST_RESUMED"),
        "parts of about #": constants("cluster.run", "PARTITION_BYTES"),
    },
    "docs/reference/rubrics.md": {"when # or more scores": constants("model.learning", "FEWEST_TO_SWITCH")},
    "docs/reference/files.md": {
        "at most # flags of a kind": constants("screening.gaming.screen", "MOST_FLAGS"),
        "keeps at least # its words": constants("revision.edits", "REWORDED"),
    },
    "docs/lms/lti.md": {
        "may take # seconds and hold #": constants("lti.fetching", "SECONDS", "MOST_BYTES"),
        "send # versions, each of up to # files": constants(
            "workspace.students.hand_in", "MOST_ATTEMPTS", "MOST_FILES"
        ),
        "files and #, or": constants("lti.pages.student", "LARGEST_UPLOAD"),
        "or # typed characters": constants("workspace.students.student", "LONGEST_DRAFT"),
    },
    LIMITS: {
        "until training has read # essays": constants("screening.gaming.usage", "FEWEST_ESSAYS"),
        "share # of their wording": constants("insights.likeness", "ALIKE"),
        "an answer of under # words": constants("insights.likeness", "FEWEST_WORDS"),
    },
    "docs/reference/methods.md": {
        "at least # of the strongest": [PooledMil.__dataclass_fields__["evidence_share"].default],
        "From # essays up, organization": constants("skills.disorder", "FEWEST_ESSAYS"),
        "Its weight, of at most #,": [max(*constants("reader.weighting", "WEIGHTS"))],
        "up to # dimensions": constants("content.hellman.spaces", "DIMENSIONS"),
        "we use # neighbours": constants("organization.persing.neighbours", "NEIGHBOURS"),
        "a decay of #": constants("organization.persing.kernels", "DECAY"),
        "C = # and epsilon = #,": constants("organization.persing.regression", "COST", "EPSILON"),
        "is at least #, at least #, or lower": constants("grading.trust", "GOOD", "FAIR"),
        "under # scores, or under # that": constants("grading.trust", "FEWEST_TO_MEASURE", "FEWEST_UNUSUAL"),
        "r is below #, SMD is beyond ±#, or degradation is below #.": constants(
            "evaluation.validity.checks", "GOOD", "SMD", "DEGRADATION"
        ),
        "with length, is beyond ±#": constants("evaluation.validity.checks", "DSM"),
        "there are under # essays": constants("evaluation.validity.verdict", "FEWEST_TO_PASS"),
        "clipped to # beyond": constants("evaluation.validity.agreement", "TRIM"),
        "up to # seeded resamples": constants("evaluation.validity.resampling", "MOST_RESAMPLES"),
        "about # held-out essays": constants("evaluation.experiment", "TAMPERED"),
        "gain over # of a step, and the last should cost # a step": constants(
            "evaluation.validity.tricks", "MOST_GAIN", "LEAST_COST"
        ),
    },
}


def test_every_size_is_the_codes():
    stated = {what: re.findall(r"\d[\d,.]*\d(?: [MG]B)?|\d(?: [MG]B)?", limit) for what, limit, *_ in rows(LIMITS)}
    found = {what: list(map(number, numbers)) for what, numbers in stated.items() if numbers}
    by_start = {next((start for start in SIZES if what.startswith(start)), what): own for what, own in found.items()}
    assert by_start == SIZES


@pytest.mark.parametrize("page", SENTENCES)
def test_the_numbers_in_sentences_are_the_codes(page):
    for sentence, values in SENTENCES[page].items():
        found = re.search(f"({NUMBER})".join(map(re.escape, sentence.split("#"))), prose(page))
        assert found, sentence
        assert list(map(number, found.groups())) == pytest.approx(values), sentence


@pytest.mark.parametrize(
    ("limit", "flag"), [("An essay that is scored", "too_long"), ("The text of a document", "unreadable")]
)
def test_a_documents_limits_hold_to_the_character(tmp_path, limit, flag):
    model = rubricate.train([], rubricate.Rubric.from_dict({"organization": {}}), encoder="none")
    [most] = SIZES[limit]
    for length in (most, most + 1):
        (tmp_path / f"{length}.txt").write_text(f"Seas{' ' * (length - 9)}warm.")
    within, beyond = model.assess(rubricate.iter_essays(tmp_path, model.rubric))
    assert flag not in {own.kind for own in within.flags}
    assert flag in {own.kind for own in beyond.flags}
