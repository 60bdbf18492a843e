"""The JSON API: the workspace's calls, for a program that holds a teacher's token."""

from fastapi import APIRouter, Depends
from pydantic import BaseModel

from rubricate.web.api import assessing, assignments, essays
from rubricate.web.api.access import BEARER


class Refusal(BaseModel):
    """Every error has this shape. `detail` gives the cause, with a line for each fault."""

    detail: str


router = APIRouter(
    prefix="/api/v1",
    dependencies=[Depends(BEARER)],  # for the schema: TokenRoute does the checking
    responses={"4XX": {"model": Refusal, "description": "Refused. Nothing was changed."}},
)
router.include_router(assignments.router)
router.include_router(essays.router)
router.include_router(assessing.router)
