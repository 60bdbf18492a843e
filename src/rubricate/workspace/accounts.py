"""Teachers, and the ways that they prove who they are."""

from dataclasses import replace
from datetime import timedelta
from functools import cache
from threading import Semaphore

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import ColumnElement, delete, or_, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from rubricate.errors import InputError, Problem
from rubricate.text.document import tidy
from rubricate.workspace.occasions import SESSION_LIFETIME, Occasion
from rubricate.workspace.records import ApiToken, ConflictError, Course, LimitError, NotFoundError, Teacher
from rubricate.workspace.storage.columns import checked_name, digest, new_token, now, storable
from rubricate.workspace.storage.store import Store
from rubricate.workspace.storage.tables import CourseRow, IdentityRow, PlatformRow, TeacherRow, TeachingRow, TokenRow

SHORTEST_PASSWORD, LONGEST_PASSWORD = 10, 1000
MOST_API_TOKENS = 50
LMS_SESSION = timedelta(hours=12)
TEACHING = timedelta(days=14)  # an LMS does not say when someone has left a course
LIFETIMES = {"link": timedelta(days=1), "session": SESSION_LIFETIME, "api": None}

_hasher = PasswordHasher()
_hashing = Semaphore(2)  # each hash takes 64 MB


class Accounts:
    """A wrong password or token gives None. Limiting the attempts is the caller's job."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, name: str, password: str | None = None) -> Teacher:
        """With no password, the teacher comes in by a sign-in link and chooses one."""
        name = checked_name(name, "a name")
        row = TeacherRow(name=name, login=login_for(name), password=None if password is None else _hash(password))
        try:
            with self._store.writing() as db:
                db.add(row)
        except IntegrityError as error:
            raise ConflictError(f"There is a teacher named {name} already. Choose another name.") from error
        return _teacher(row)

    def teachers(self) -> list[Teacher]:
        """The first to be added comes first, and those from an LMS last."""
        with self._store.reading() as db:
            people = select(TeacherRow).where(TeacherRow.id.not_in(select(CourseRow.id)))
            return [_teacher(row) for row in db.scalars(people.order_by(TeacherRow.in_lms, TeacherRow.created))]

    def named(self, name: str) -> Teacher:
        if row := self._row(name):
            return _teacher(row)
        raise NotFoundError(Problem("no_teacher", f"There is no teacher named {name}."))

    def set_password(self, teacher: Teacher, password: str) -> None:
        """Ends the teacher's sessions and sign-in links, so start a new session afterwards."""
        _own(teacher)
        self._replace_password(teacher, _hash(password), TokenRow.kind != "api")

    def reset(self, teacher: Teacher, password: str | None = None) -> None:
        """For an account that was lost: its password, sessions, links, API tokens and ties to an LMS all end."""
        self._replace_password(teacher, None if password is None else _hash(password))
        self.leave_lms(teacher)

    def leave_lms(self, teacher: Teacher) -> None:
        """Whoever opened this account from an LMS no longer does."""
        with self._store.writing() as db:
            for table in (IdentityRow, TeachingRow):
                db.execute(delete(table).filter_by(teacher_id=teacher.id))
            db.execute(delete(TokenRow).where(TokenRow.teacher_id == teacher.id, TokenRow.courses != []))

    def check_password(self, name: str, password: str) -> Teacher | None:
        row = self._row(name)
        try:
            with _hashing:  # an unknown name takes as long as a wrong password
                _hasher.verify((row and row.password) or _decoy(), storable(password))
        except VerificationError:
            return None
        return _teacher(row) if row else None

    def issue_link(self, teacher: Teacher, *, replace: bool = True) -> str:
        """A token that signs the teacher in once, within a day. Unless told not to, it replaces any earlier one."""
        with self._store.writing() as db:
            if replace:
                db.execute(delete(TokenRow).filter_by(teacher_id=teacher.id, kind="link"))
            return _issue(db, teacher, "link")

    def redeem_link(self, token: str) -> Teacher | None:
        with self._store.writing() as db:
            owner = db.scalar(delete(TokenRow).where(*_valid("link", token)).returning(TokenRow.teacher_id))
            return _teacher(db.get_one(TeacherRow, owner)) if owner else None

    def start_session(self, teacher: Teacher) -> str:
        with self._store.writing() as db:
            return _issue(db, teacher, "session")

    def enter_course(self, teacher_id: str, course_id: str, session: str) -> str:
        """A session from an LMS. One that this teacher has already goes on, so that their other tabs still work."""
        with self._store.writing() as db:
            row = db.scalar(select(TokenRow).where(*_valid("session", session)))
            if row and row.teacher_id == teacher_id:
                earlier = row.courses or [course.id for course in _courses(db, teacher_id)]
            else:
                db.execute(delete(TokenRow).where(*_valid("session", session)))
                session, earlier = _issue(db, _teacher(db.get_one(TeacherRow, teacher_id)), "session"), []
                row = db.scalars(select(TokenRow).where(*_valid("session", session))).one()
            row.courses, row.expires = list(dict.fromkeys([course_id, *earlier])), now() + LMS_SESSION
            return session

    def by_session(self, token: str) -> Teacher | None:
        return self._holder("session", token)

    def end_session(self, token: str) -> None:
        with self._store.writing() as db:
            db.execute(delete(TokenRow).where(*_valid("session", token)))

    def issue_api_token(self, teacher: Teacher, label: str, occasion: Occasion | None = None) -> str:
        _own(teacher)
        occasion, label = occasion or Occasion(), checked_name(label, "the token a name")
        token, count = occasion.token("api"), len(self.api_tokens(teacher))
        with self._store.writing() as db:
            if not occasion.is_new(db, teacher.id):
                if not db.scalar(select(TokenRow.id).where(*_valid("api", token))):
                    raise ConflictError("The token that this form made has been revoked. You can make a new one below.")
            elif count >= MOST_API_TOKENS:
                raise LimitError(f"You have {MOST_API_TOKENS} tokens, which is the limit. Revoke one first.")
            else:
                _issue(db, teacher, "api", label, token)
        return token

    def by_api_token(self, token: str) -> Teacher | None:
        return self._holder("api", token)

    def api_tokens(self, teacher: Teacher) -> list[ApiToken]:
        with self._store.reading() as db:
            rows = db.scalars(select(TokenRow).filter_by(teacher_id=teacher.id, kind="api").order_by(TokenRow.created))
            return [ApiToken(row.id, row.label, row.created) for row in rows]

    def revoke_api_token(self, teacher: Teacher, token_id: str) -> None:
        with self._store.writing() as db:
            own = delete(TokenRow).filter_by(id=token_id, teacher_id=teacher.id, kind="api")
            if not db.scalar(own.returning(TokenRow.id)):
                raise NotFoundError("There is no such token. It may have been revoked already.")

    def _row(self, name: str) -> TeacherRow | None:
        with self._store.reading() as db:
            return db.scalar(select(TeacherRow).filter_by(login=login_for(name)))

    def _holder(self, kind: str, token: str) -> Teacher | None:
        with self._store.reading() as db:
            query = select(TeacherRow, TokenRow.courses).join(TokenRow).where(*_valid(kind, token))
            if not (found := db.execute(query).first()):
                return None
            teacher, entered = _teacher(found[0]), found[1]
            taught = {course.id: course for course in _courses(db, teacher.id)}
            if not entered:
                return replace(teacher, courses=tuple(taught.values()))
            courses = tuple(taught[id] for id in entered if id in taught)
            return replace(teacher, courses=courses, course=courses[0]) if courses else None

    def _replace_password(self, teacher: Teacher, hashed: str | None, *ended: ColumnElement[bool]) -> None:
        with self._store.writing() as db:
            db.get_one(TeacherRow, teacher.id).password = hashed
            db.execute(delete(TokenRow).where(TokenRow.teacher_id == teacher.id, *ended))


def _teacher(row: TeacherRow) -> Teacher:
    return Teacher(row.id, row.name, row.password is not None, row.in_lms)


def _courses(db: Session, teacher_id: str) -> list[Course]:
    query = select(CourseRow).join(TeachingRow).join(PlatformRow).where(TeachingRow.teacher_id == teacher_id)
    rows = db.scalars(query.where(TeachingRow.seen > now() - TEACHING, ~PlatformRow.removed).order_by(CourseRow.title))
    return [Course(row.id, row.title) for row in rows]


def login_for(name: str) -> str:
    return tidy(name).casefold()


def _own(teacher: Teacher) -> None:
    """Whoever leaves the school must lose their way in with their LMS account."""
    if teacher.in_lms and teacher.course:
        raise InputError("This account is opened from your LMS alone. Whoever runs rubricate can add one of your own.")


def _hash(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise InputError(f"A password needs {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters. Try a few words.")
    with _hashing:
        return _hasher.hash(storable(password))


@cache
def _decoy() -> str:
    return _hasher.hash(new_token())


def _issue(db: Session, teacher: Teacher, kind: str, label: str = "", token: str = "") -> str:
    token, lifetime = token or new_token(), LIFETIMES[kind]
    db.execute(delete(TokenRow).where(TokenRow.expires < now()))
    expires = now() + lifetime if lifetime else None
    db.add(TokenRow(teacher_id=teacher.id, kind=kind, digest=digest(token), label=label, expires=expires))
    return token


def _valid(kind: str, token: str) -> tuple[ColumnElement[bool], ...]:
    fresh = or_(TokenRow.expires.is_(None), TokenRow.expires > now())
    return TokenRow.kind == kind, TokenRow.digest == digest(token), fresh
