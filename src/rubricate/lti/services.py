"""What rubricate asks of an LMS: its roster, the grades that it has, and to take another."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from threading import Lock
from typing import Any

import requests
from pydantic import Field, TypeAdapter, ValidationError
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.grade import Grade
from pylti1p3.names_roles import NamesRolesProvisioningService
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector, TServiceConnectorResponse

from rubricate.lti.fetching import BusyError, LmsError, PassingError, failure
from rubricate.lti.roles import Claims, Person

SCORE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
RESULTS = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"
MOST_PAGES, SECONDS_FOR_PAGES = 500, 45


class _Enrolment(Person):
    user_id: str
    status: str = "Active"


class _Standing(Claims):
    user: str = Field(alias="userId")
    score: float | None = Field(None, alias="resultScore")
    maximum: float | None = Field(None, alias="resultMaximum")


class _Connector(ServiceConnector):
    """For one piece of work. It keeps its tokens until the LMS refuses one, and reads any form of Link header."""

    def __init__(self, registration: Registration, session: requests.Session) -> None:
        super().__init__(registration, session)
        self._tokens, self._asking = dict[str, str](), Lock()
        self._pages, self._deadline = 0, math.inf

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        return self._tokens.get(scope_key)

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = str(access_token)

    def get_access_token(self, scopes: Sequence[str]) -> str:
        with self._asking:
            try:
                return super().get_access_token(scopes)
            except LtiServiceException as error:
                cause = failure(error.response)
                raise BusyError(
                    f"rubricate could not sign in to the LMS. {cause}", getattr(cause, "seconds", 0)
                ) from error

    def make_service_request(self, scopes: Sequence[str], url: str, **options: Any) -> TServiceConnectorResponse:
        options["case_insensitive_headers"] = True
        try:
            answer = super().make_service_request(scopes, url, **options)
        except LtiServiceException as error:
            if error.response.status_code != 401:
                raise
            self._tokens.clear()
            answer = super().make_service_request(scopes, url, **options)
        links = requests.utils.parse_header_links(answer["headers"].get("Link", ""))
        answer["next_page_url"] = next((link["url"] for link in links if link.get("rel") == "next"), None)
        if answer["next_page_url"]:
            self._pages, self._deadline = self._pages + 1, min(self._deadline, time.monotonic() + SECONDS_FOR_PAGES)
            if self._pages > MOST_PAGES or time.monotonic() > self._deadline:
                raise PassingError(
                    f"The LMS's list went on for over {MOST_PAGES} pages or {SECONDS_FOR_PAGES} seconds."
                )
        else:
            self._pages, self._deadline = 0, math.inf
        return answer


class Services:
    """Whatever goes wrong is an LmsError."""

    def __init__(self, registration: Registration, session: requests.Session) -> None:
        self._connector = _Connector(registration, session)

    def roster(self, url: str) -> dict[str, Person]:
        """Those who are in the course now, by their ids."""
        with _explained():
            members = NamesRolesProvisioningService(self._connector, {"context_memberships_url": url}).get_members()
            return {
                own.user_id: own
                for own in TypeAdapter(list[_Enrolment]).validate_python(members)
                if own.status == "Active"
            }

    def grades(self, line_item: str) -> dict[str, float] | None:
        """Each student's share of the points. None where the LMS will not say."""
        try:
            with _explained():
                found = TypeAdapter(list[_Standing]).validate_python(
                    list(self._column(line_item, RESULTS).get_grades())
                )
        except PassingError:
            raise
        except LmsError:
            return None
        return {own.user: own.score / (own.maximum or 1) for own in found if own.score is not None}

    def post(self, line_item: str, user: str, grade: Mapping[str, Any], time: datetime, *, again: bool) -> None:
        """An empty `grade` takes away the one that is there."""
        score = Grade().set_user_id(user).set_timestamp(time.isoformat(timespec="milliseconds"))
        score.set_activity_progress("Completed").set_grading_progress("FullyGraded" if grade else "PendingManual")
        if grade:
            score.set_score_given(grade["earned"]).set_score_maximum(grade["possible"]).set_comment(grade["comment"])
        if again:  # or Canvas counts another attempt
            score.set_extra_claims({CANVAS_SUBMISSION: {"new_submission": False}})
        if grade.get("arrived"):  # or Canvas calls the essay late
            score.set_submitted_at(grade["arrived"])
        with _explained():
            self._column(line_item, SCORE).put_grade(score)

    def _column(self, line_item: str, scope: Any) -> AssignmentsGradesService:
        return AssignmentsGradesService(self._connector, {"scope": [scope], "lineitem": line_item})


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except LtiServiceException as error:
        raise failure(error.response) from error
    except (requests.JSONDecodeError, KeyError) as error:  # such as a page that says that the site is being upgraded
        raise BusyError("The LMS answered with something other than LTI.") from error
    except (LtiException, ValidationError, requests.RequestException, AttributeError, TypeError) as error:
        raise LmsError("The LMS's answer is not what LTI prescribes.") from error
