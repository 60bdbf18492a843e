"""What may reach a student or a gradebook. Every output asks here."""

from dataclasses import dataclass, replace

from rubricate.errors import Problem
from rubricate.grading.marks import as_it_counts
from rubricate.grading.scorecard import Scorecard, columns_of
from rubricate.result import UNCHECKED, OrganizationResult, Result, TopicResult, Verdict
from rubricate.rubric import Rubric

PROVEN = (Verdict.FAIR, Verdict.GOOD)
WITHDRAWN = Problem("withdrawn", "You withdrew this student's feedback.")


@dataclass(frozen=True, slots=True)
class Consent:
    """What the teacher has asked for. To accept `provisional` scores is to accept `unproven` ones too.

    Calling for an export asks for the model's work as it is, so `unchecked` scores and `unseen` highlights and feedback
    go out, and say what they are. Where essays can be checked one by one, start from ONLY_CHECKED.

    `names` confirms the matches by name that a release has listed. `sums` lets a Canvas rubric's scores go where their
    sum is not the grade, as is safe if Canvas does not use that rubric for grading.
    """

    provisional: bool = False
    flagged: bool = False
    drafts: bool = False
    replace_grades: bool = False
    replace_comments: bool = False
    unproven: bool = False
    unchecked: bool = True
    unseen: bool = True
    names: bool = False
    sums: bool = False


UNASKED, ONLY_CHECKED = Consent(), Consent(unchecked=False, unseen=False)


def held_back(result: Result, rubric: Rubric, consent: Consent, *, total: bool = True) -> Problem | None:
    """Why it may not go out. A grade needs a `total`, and feedback does not. The teacher's own scores always may."""
    card = Scorecard.of(result, columns_of(rubric))
    flags, vouched = " ".join(flag.message for flag in result.flags), _vouched(result, card)
    if not vouched and (not result.text.strip() or (flags and not result.sentences and card.share is None)):
        return Problem("unscored", f"It could not be scored. {flags}".strip())
    if total and card.total is None:
        return _no_total(card)
    if vouched:
        return None
    suggested = [score for score in card.counting if score.unchecked]
    if flags and not consent.flagged:
        return Problem("flagged", f"Flagged: {flags}")
    if any(score.provisional for score in suggested) and not consent.provisional:
        return Problem("provisional", "The scores are provisional.")
    doubtful = [f"{s.column.name} ({s.verdict or 'not measured'})" for s in suggested if s.verdict not in PROVEN]
    if doubtful and not (consent.unproven or consent.provisional):
        return Problem("unproven", f"The model is not yet Fair on {', '.join(doubtful)}.")
    return None if consent.unchecked else Problem("unchecked", "You have not checked it.")


def for_student(result: Result, rubric: Rubric, consent: Consent) -> Result:
    """One who was scored by the teacher gets only what the teacher has seen, unless the rest is asked for.

    A second reader's comments never go, whatever is asked for. One that the teacher accepts is the teacher's feedback.
    """
    result = replace(as_it_counts(result, rubric), second_reading=None)
    if consent.unseen or not _vouched(result, Scorecard.of(result, columns_of(rubric))):
        return result
    feedback = tuple(item for item in result.feedback if item.source != UNCHECKED)
    topics = {id: _seen(found) for id, found in result.topics.items()}
    organization = OrganizationResult() if result.organization.source == UNCHECKED else result.organization
    return replace(result, topics=topics, organization=organization, feedback=feedback)


def _vouched(result: Result, card: Scorecard) -> bool:
    """Whether the teacher gave or checked all that counts: the scores or, where there are none, the structure."""
    return UNCHECKED not in ([score.source for score in card.counting] or [result.organization.source])


def _seen(found: TopicResult) -> TopicResult:
    if found.source == UNCHECKED:
        return TopicResult(kind=found.kind, aspects=found.aspects)
    return (
        replace(found, evidence=(), misconceptions=(), corrections=(), reasons=())
        if found.evidence_source == UNCHECKED
        else found
    )


def _no_total(card: Scorecard) -> Problem:
    if not card.missing:
        return Problem("no_points", "No total: the rubric is worth no points.")
    return Problem("no_total", f"No total: there is no score for {', '.join(column.name for column in card.missing)}.")
