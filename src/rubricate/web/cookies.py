"""The app's cookies: out of scripts' reach, and behind TLS bound to this very host."""

from dataclasses import dataclass

from fastapi import Request, Response


@dataclass(frozen=True, slots=True)
class Cookie:
    purpose: str

    def read(self, request: Request) -> str:
        return request.cookies.get(self._name(request), "")

    def write(self, request: Request, response: Response, value: str, max_age: int | None = None) -> None:
        secure = request.app.state.settings.secure
        response.set_cookie(self._name(request), value, max_age, secure=secure, httponly=True, samesite="lax")

    def clear(self, request: Request, response: Response) -> None:
        self.write(request, response, "", max_age=0)

    def _name(self, request: Request) -> str:
        return f"{'__Host-' if request.app.state.settings.secure else ''}rubricate_{self.purpose}"


SESSION = Cookie("session")
CSRF = Cookie("csrf")
NOTICE = Cookie("notice")
