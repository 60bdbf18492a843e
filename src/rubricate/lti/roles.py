"""Who teaches and who learns. Only a role in the course counts: the school's staff may be students in it."""

import re

from pydantic import BaseModel, ConfigDict

from rubricate.text.document import tidy
from rubricate.workspace.storage.columns import LONGEST_NAME

# Moodle's roster gives the bare word. A narrower role is written as membership/Instructor#TeachingAssistant.
_IN_COURSE = re.compile(r"(?:http://purl\.imsglobal\.org/vocab/lis/v2/membership(?:#(\w+)|/(\w+)#\w+)|(\w+))")


class Claims(BaseModel):
    """What an LMS sends. Moodle gives some ids as numbers."""

    model_config = ConfigDict(coerce_numbers_to_str=True, frozen=True)


class Person(Claims):
    roles: list[str] = []
    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None

    @property
    def full_name(self) -> str:
        """Empty where the LMS keeps names to itself."""
        return tidy(self.name or f"{self.given_name or ''} {self.family_name or ''}")[:LONGEST_NAME]

    @property
    def teaches(self) -> bool:
        return self._is("Instructor")

    @property
    def learns(self) -> bool:
        return self._is("Learner") and not self.teaches

    def _is(self, role: str) -> bool:
        return any(role in match.groups() for match in map(_IN_COURSE.fullmatch, self.roles) if match)
