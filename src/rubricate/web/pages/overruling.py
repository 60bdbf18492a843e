"""Overruling a flag or a misconception. The buttons send the whole review form, so nothing typed is lost."""

from fastapi import APIRouter, Response
from pydantic import ValidationError

from rubricate.web.dependencies import Text
from rubricate.web.pages.review import Here, Sent
from rubricate.workspace import InputError
from rubricate.workspace.marking.rulings import RULINGS

router = APIRouter(prefix="/assignments/{assignment_id}/essays/{essay_id}")


@router.post("/overrule")
def overrule(here: Here, essay_id: str, form: Sent, rulings: Text = "") -> Response:
    here.work.editing.keep(essay_id, form.tab, form.edits)
    try:
        here.work.overrulings.add(essay_id, RULINGS.validate_json(rulings))
    except ValidationError as error:
        raise InputError("The page did not say which notice is fine. Reload it, and try again.") from error
    return here.go(here.path(f"essays/{essay_id}"))


@router.post("/take-back")
def take_back(here: Here, essay_id: str, form: Sent, overruling: Text = "") -> Response:
    here.work.editing.keep(essay_id, form.tab, form.edits)
    here.work.overrulings.take_back(essay_id, overruling)
    return here.go(here.path(f"essays/{essay_id}"))
