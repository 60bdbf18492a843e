"""The LMSs that the admin has registered."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from urllib.parse import urlsplit

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from rubricate.errors import InputError
from rubricate.workspace import ConflictError, NotFoundError, Teacher, Workspace
from rubricate.workspace.storage.store import Store
from rubricate.workspace.storage.tables import CourseRow, IdentityRow, PlatformRow, TeacherRow

_ORIGIN = re.compile(
    r"(https?)://([a-z0-9._-]+|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?(?=[/?#]|\Z)", re.ASCII | re.IGNORECASE
)
_USUAL_PORTS = {"http": "80", "https": "443"}
HOSTED_CANVAS, CANVAS_SIGN_IN = "https://canvas.instructure.com", "https://sso.canvaslms.com"


def origin_of(url: str) -> str:
    """Strict, since what it lets through goes into a header, and decides where requests may go."""
    if not (match := _ORIGIN.match(url)):
        raise InputError(f"{url[:200]} is not a web address. Write it as in https://lms.example.org.")
    scheme, host, port = match[1].lower(), match[2].lower(), match[3]
    return f"{scheme}://{host}" + (f":{port}" if port and port != _USUAL_PORTS[scheme] else "")


@dataclass(frozen=True, slots=True)
class Platform:
    """`addresses` are where people open it, the usual one first. `audience` is its token service's, if not its URL."""

    issuer: str
    client_id: str
    auth_url: str
    token_url: str
    keys_url: str
    addresses: Sequence[str]
    deployments: Sequence[str]
    audience: str = ""
    id: str = ""

    @property
    def host(self) -> str:
        return urlsplit(self.addresses[0]).netloc

    @property
    def origins(self) -> set[str]:
        """All that rubricate will send anything to, for this LMS."""
        return {*self.addresses, *map(origin_of, (self.auth_url, self.token_url, self.keys_url))}


def usual_settings(lms: str, address: str) -> dict[str, str]:
    if lms == "moodle":
        root = address.rstrip("/")
        urls = {"auth_url": "auth.php", "token_url": "token.php", "keys_url": "certs.php"}
        return {"issuer": root} | {name: f"{root}/mod/lti/{file}" for name, file in urls.items()}
    urls = {
        "auth_url": "api/lti/authorize_redirect",
        "token_url": "login/oauth2/token",
        "keys_url": "api/lti/security/jwks",
    }
    return {"issuer": HOSTED_CANVAS} | {name: f"{CANVAS_SIGN_IN}/{path}" for name, path in urls.items()}


class Platforms:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self, *, removed: bool = False) -> list[Platform]:
        with self._store.reading() as db:
            rows = select(PlatformRow).filter_by(removed=removed).order_by(PlatformRow.issuer, PlatformRow.client_id)
            return list(map(_platform, db.scalars(rows)))

    def get(self, id: str) -> Platform:
        with self._store.reading() as db:
            if (row := _row(db, id)).removed:
                raise NotFoundError("This LMS is no longer registered with rubricate.")
            return _platform(row)

    def add(self, platform: Platform) -> Platform:
        """The same LMS again takes its own place, and gets back the courses that it had before it was removed."""
        secure = platform.addresses[0].startswith("https:")
        if secure and (plain := next((own for own in platform.origins if own.startswith("http:")), None)):
            raise InputError(f"The LMS uses TLS, but {plain} does not. Correct that address.")
        with self._store.writing() as db:
            rows = db.scalars(select(PlatformRow).filter_by(issuer=platform.issuer)).all()
            retired = (row for row in rows if row.removed and row.addresses[0] == platform.addresses[0])
            row = next((row for row in rows if row.client_id == platform.client_id), None) or next(retired, None)
            if row and row.addresses[0] != platform.addresses[0]:
                raise ConflictError(f"That issuer and client id are registered already, for {row.addresses[0]}.")
            db.add(row := row or PlatformRow())
            for name, value in (asdict(platform) | {"removed": False}).items():
                if name != "id":
                    setattr(row, name, value)
            db.flush()
            return _platform(row)

    def allow(self, id: str, addresses: Sequence[str], deployments: Sequence[str]) -> Platform:
        with self._store.writing() as db:
            row = _row(db, id)
            row.addresses = list(dict.fromkeys([*row.addresses, *map(origin_of, addresses)]))
            row.deployments = list(dict.fromkeys([*row.deployments, *deployments]))
            return _platform(row)

    def courses(self, id: str) -> list[tuple[Teacher, str]]:
        """Each one's account, and its title."""
        with self._store.reading() as db:
            query = select(TeacherRow, CourseRow.title).join(CourseRow).where(CourseRow.platform_id == id)
            return [
                (Teacher(row.id, row.name, False), title) for row, title in db.execute(query.order_by(CourseRow.title))
            ]

    def remove(self, id: str) -> None:
        """Nobody comes in from it any more, and nothing is sent to it. Its courses' work stays."""
        with self._store.writing() as db:
            _row(db, id).removed = True

    def erase(self, workspace: Workspace, id: str) -> None:
        """With its courses' work, and the accounts that it made."""
        self.remove(id)
        with self._store.reading() as db:
            people = set(db.scalars(select(IdentityRow.teacher_id).filter_by(platform_id=id)))
        made = [own for own in workspace.accounts.teachers() if own.in_lms and own.id in people]
        for account in [*(account for account, _ in self.courses(id)), *made]:
            workspace.remove(account)
        with self._store.writing() as db:
            db.execute(delete(PlatformRow).filter_by(id=id))
        self._store.scrub()


def _row(db: Session, id: str) -> PlatformRow:
    if row := db.get(PlatformRow, id):
        return row
    raise NotFoundError(f"There is no LMS with the id {id}. `rubricate lti list` shows them.")


def _platform(row: PlatformRow) -> Platform:
    return Platform(**{field.name: getattr(row, field.name) for field in fields(Platform)})
