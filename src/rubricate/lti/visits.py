"""A student's way in after a launch. It needs both the page's address and the browser's cookie.

So two activities can be open at once, and when someone else signs in on a shared computer, the last student's tabs
stop working.
"""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy.orm import Session

from rubricate.lti.rosters import student_in
from rubricate.lti.tickets import Tickets
from rubricate.workspace import NotFoundError
from rubricate.workspace.storage.columns import digest, new_token
from rubricate.workspace.storage.scope import Scope
from rubricate.workspace.storage.store import Store
from rubricate.workspace.storage.tables import ActivityRow, MemberRow, PlatformRow
from rubricate.workspace.students.hand_in import HandIn

VISITS = Tickets("visit", timedelta(hours=8))
EXPIRED = "This page has expired. Open the activity again from your course."


def _mark(browser: str, platform_id: str, user: str) -> str:
    """It tells only this browser who is meant, so nothing of a student who is deleted stays in a ticket."""
    return digest(f"{browser} {platform_id} {user}")


def end_others(db: Session, browser: str, platform_id: str, user: str) -> None:
    for ticket in VISITS.held_by(db, browser):
        if ticket.data["who"] != _mark(browser, platform_id, user):
            db.delete(ticket)


def begin(db: Session, browser: str, platform_id: str, user: str, activity_id: str) -> str:
    visit = {"platform": platform_id, "who": _mark(browser, platform_id, user), "activity": activity_id}
    VISITS.add(db, f"{browser} {(token := new_token())}", visit, browser)
    return token


@dataclass(frozen=True, slots=True)
class Visit:
    store: Store
    browser: str
    token: str

    def student(self, db: Session) -> MemberRow:
        activity, ticket = self._find(db)
        if student := student_in(
            db, activity.assignment_id, lambda user: _mark(self.browser, ticket["platform"], user) == ticket["who"]
        ):
            return student
        raise NotFoundError(EXPIRED)

    def hand_in(self) -> HandIn:
        with self.store.reading() as db:
            activity, _ = self._find(db)
            scope = Scope(self.store, activity.course_id, activity.assignment_id)
            return HandIn(scope, self.student, closed=activity.closed)

    def _find(self, db: Session) -> tuple[ActivityRow, dict[str, Any]]:
        ticket = VISITS.get(db, f"{self.browser} {self.token}")
        activity = ticket and db.get(ActivityRow, ticket["activity"])
        if not (ticket and activity) or db.get_one(PlatformRow, ticket["platform"]).removed:
            raise NotFoundError(EXPIRED)
        return activity, ticket
