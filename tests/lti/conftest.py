"""rubricate and an LMS, on two sites of loopback. No job runs by itself: call `carry`."""

from dataclasses import dataclass
from datetime import timedelta

import pytest
from sqlalchemy import select

from rubricate import Rubric
from rubricate.lti import courier, pages
from rubricate.lti.platforms import Platform, Platforms
from rubricate.web.app import create_app
from rubricate.workspace import Marks, Workspace
from rubricate.workspace.storage.columns import now
from rubricate.workspace.storage.tables import ActivityRow, DeliveryRow, KeyRow
from tests.lti.lms import DEPLOYMENT, LEARNER, TEACHER, Lms, app_of, key_pair
from tests.lti.visitor import Visitor
from tests.web.conftest import hosted
from tests.workspace.conftest import postgres  # noqa: F401

RUBRIC = Rubric.from_dict(
    {"topics": [{"id": "shade", "title": "Shade", "description": "Shade from trees", "scale": {"min": 0, "max": 4}}]}
)
STUDENTS = {"s1": "Student One", "s2": "Student Two", "s3": "Student Three"}


@pytest.fixture
def database():
    return None


@pytest.fixture
def workspace(tmp_path, database):
    with Workspace(tmp_path / "data", database) as workspace:
        yield workspace


@pytest.fixture
def app(workspace):
    pages.mount(app := create_app(workspace))
    return app


@pytest.fixture
def tool(app):
    with hosted(app) as address:
        yield address


@pytest.fixture
def lms():
    lms = Lms()
    lms.enrol("bio", "t1", "Teacher One", TEACHER)
    for id, name in STUDENTS.items():
        lms.enrol("bio", id, name, LEARNER)
    with hosted(app_of(lms)) as address:
        lms.address = address.replace("127.0.0.1", "localhost")
        yield lms


def settings_of(lms):
    urls = (f"{lms.address}/{path}" for path in ("auth", "token", "keys"))
    return Platform(lms.address, lms.client, *urls, [lms.address], [DEPLOYMENT])


@pytest.fixture
def platform(workspace, lms, tool):
    private, public = key_pair(9)
    with workspace.store.writing() as db:
        db.add(KeyRow(private=private, public=public))
    lms.knows(tool)
    return Platforms(workspace.store).add(settings_of(lms))


@pytest.fixture
def visitor(lms, tool, platform):
    made = []
    yield lambda: made.append(Visitor(lms, tool)) or made[-1]
    for one in made:
        one.client.close()


@dataclass
class Lesson:
    """An activity in the course "bio", which its teacher has opened."""

    workspace: Workspace
    lms: Lms
    visitor: object
    teacher: Visitor
    link: str
    work: object

    @property
    def here(self):
        return f"/assignments/{self.work.id}"

    @property
    def book(self):
        return {user: score.get("scoreGiven") for user, score in self.lms.gradebook[self.link].items()}

    def desk(self, user):
        student = self.visitor()
        return student, student.open(user, "bio", self.link)

    def hand_in(self, user, text=None):
        student, desk = self.desk(user)
        return student, student.post(desk.url, text=text or f"Trees give shade, says {user}.")

    def essay(self, user):
        return next(own for own in self.work.reviews.entries() if own.key == f"lms-{user}")

    def score(self, user, points, comment=""):
        essay = self.essay(user)
        self.work.reviews.save(essay.id, essay.version, Marks({"shade": points}, comment=comment))

    def release(self, **points):
        for user, given in points.items():
            if not any(own.key == f"lms-{user}" for own in self.work.reviews.entries()):
                self.hand_in(user)
            self.score(user, given)
        self.work.releases.publish()

    def carry(self, *, later=False):
        """`later` does not wait for what is due in a while."""
        with self.workspace.store.writing() as db:
            for row in (*db.scalars(select(ActivityRow)), *db.scalars(select(DeliveryRow))) if later else ():
                for name in ("due", "roster_due"):
                    if getattr(row, name, None):
                        setattr(row, name, now() - timedelta(seconds=1))
        courier.work(self.workspace.store)


@pytest.fixture
def lesson(workspace, lms, visitor):
    link, work = (teacher := visitor()).add_activity("t1", "bio", RUBRIC, workspace)
    assert teacher.open("t1", "bio", link).url.path == f"/assignments/{work.id}/lms"
    return Lesson(workspace, lms, visitor, teacher, link, work)
