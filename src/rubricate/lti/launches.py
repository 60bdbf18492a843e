"""Signing in from an LMS. The library checks the launch. We bind it to the browser that began it, and use it once."""

import hmac
import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import jwt
from pydantic import Field
from pylti1p3.deployment import Deployment
from pylti1p3.exception import LtiException, LtiKeyException, OIDCException
from pylti1p3.message_launch import MessageLaunch
from pylti1p3.oidc_login import OIDCLogin
from pylti1p3.registration import Registration
from pylti1p3.tool_config.abstract import ToolConfAbstract
from sqlalchemy.exc import IntegrityError

from rubricate.errors import InputError
from rubricate.lti.key_sets import KeySets
from rubricate.lti.keys import registration_of
from rubricate.lti.platforms import Platform, Platforms
from rubricate.lti.roles import Claims, Person
from rubricate.lti.tickets import Tickets
from rubricate.workspace.storage.store import Store

SPEC = "https://purl.imsglobal.org/spec/lti"
SECONDS_TO_LAUNCH = 600
NONCES = Tickets("nonce", timedelta(seconds=2 * SECONDS_TO_LAUNCH))
AGAIN = "Open the activity again from your course."
TELL = "Whoever runs rubricate can check its registration."


class RefusedError(InputError):
    """Whoever has come may not come in."""


class _Titled(Claims):
    id: str = Field(min_length=1)
    title: str | None = None
    label: str | None = None


class _Column(Claims):
    lineitem: str | None = None
    scope: list[str] = Field(default_factory=list)


class _Memberships(Claims):
    context_memberships_url: str | None = None


class Launch(Person):
    """The claims that rubricate uses. It has `linking` settings if an activity is being added, or else a `link`."""

    user: str = Field(alias="sub")
    roles: list[str] = Field(validation_alias=f"{SPEC}/claim/roles")
    deployment: str = Field(validation_alias=f"{SPEC}/claim/deployment_id")
    context: _Titled | None = Field(None, validation_alias=f"{SPEC}/claim/context")
    link: _Titled | None = Field(None, validation_alias=f"{SPEC}/claim/resource_link")
    custom: Any = Field(None, validation_alias=f"{SPEC}/claim/custom")
    linking: dict[str, Any] | None = Field(None, validation_alias=f"{SPEC}-dl/claim/deep_linking_settings")
    column: _Column | None = Field(None, validation_alias=f"{SPEC}-ags/claim/endpoint")
    memberships: _Memberships | None = Field(None, validation_alias=f"{SPEC}-nrps/claim/namesroleservice")


class _Browser:
    """The library's cookies and session. Both follow from the secret in one cookie, so a login stores nothing."""

    def __init__(self, secret: str, params: Mapping[str, str]) -> None:
        self._secret, self._params = secret, params

    def get_param(self, key: str) -> str:
        return self._params.get(key, "")

    def sealed(self, words: str) -> str:
        return f"{words}.{hmac.digest(self._secret.encode(), words.encode(errors='replace'), 'sha256').hex()[:32]}"

    def nonce_for(self, state: str) -> str:
        return self.sealed(f"nonce {state}").rpartition(".")[2]

    def get_cookie(self, state: str) -> str | None:
        return self.sealed(state.rpartition(".")[0]) if self._secret else None

    def check_nonce(self, nonce: str) -> bool:
        return nonce == self.nonce_for(self.get_param("state"))

    def check_state_is_valid(self, state: str, token: str) -> bool:
        return False  # it would spare a launch that was seen before

    def set_cookie(self, *unneeded: object) -> None:
        pass

    save_nonce = set_cookie


class _Only(ToolConfAbstract[Any]):
    def __init__(self, platform: Platform) -> None:
        self._platform, self.registration = platform, registration_of(platform)

    def find_registration_by_issuer(self, iss: str, *args: Any, **kwargs: Any) -> Registration:
        return self.registration

    def find_deployment(self, iss: str, deployment_id: str) -> Deployment | None:
        return Deployment() if str(deployment_id) in self._platform.deployments else None

    def find_registration_by_params(self, iss: str, client_id: str, *args: Any, **kwargs: Any) -> Registration:
        return self.registration

    def find_deployment_by_params(self, iss: str, deployment_id: str, *args: Any, **kwargs: Any) -> Deployment | None:
        return self.find_deployment(iss, deployment_id)


class _Login(OIDCLogin[Any, Any, Any, Any, str]):
    def address(self, launch_url: str, relay: str) -> str:
        self._state = self._request.sealed(f"state-{int(time.time())}.{relay}.{secrets.token_hex(12)}")
        return str(self.get_redirect_object(launch_url))

    def get_redirect(self, url: str) -> Any:
        return url

    def _get_uuid(self) -> str:
        return str(self._state.removeprefix("state-"))

    def _generate_nonce(self) -> str:
        return str(self._request.nonce_for(self._state))


class _Posted(MessageLaunch[Any, Any, Any, Any]):
    def _get_request_param(self, key: str) -> str:
        return str(self._request.get_param(key))


class Launches:
    def __init__(self, store: Store) -> None:
        self._store, self._platforms, self._key_sets = store, Platforms(store), KeySets()

    def platform(self, issuer: object, client_id: object) -> Platform:
        if not (issued := [own for own in self._platforms.all() if own.issuer == issuer]):
            raise RefusedError(f"This LMS is not registered with rubricate: its issuer is not known. {TELL}")
        if len(found := [own for own in issued if client_id in (own.client_id, None)]) != 1:
            raise RefusedError(f"The LMS meant this for another tool: its client id is not rubricate's. {TELL}")
        return found[0]

    def begin(self, params: Mapping[str, str], browser: str, launch_url: str, relay: str) -> str:
        """Where the browser must go to be vouched for. `relay` comes back with the launch."""
        platform, ours = self.platform(params.get("iss"), params.get("client_id") or None), _Browser(browser, params)
        with _refusing(f"The LMS did not say who is signing in. {AGAIN}"):
            return _Login(ours, _Only(platform), session_service=ours, cookie_service=ours).address(launch_url, relay)

    def finish(self, params: Mapping[str, str], browser: str) -> tuple[Platform, Launch, str]:
        if not (token := params.get("id_token")):
            said = f" It said: {params['error'][:100]}." if params.get("error") else ""
            raise RefusedError(f"The LMS did not sign you in.{said} {AGAIN}")
        with _refusing(f"What the LMS sent cannot be read. {AGAIN}"):
            claims = jwt.decode(token, options={"verify_signature": False})
            audience, *_ = claims["aud"] if isinstance(claims["aud"], list) else [claims["aud"]]
        platform, ours = self.platform(claims.get("iss"), str(audience)), _Browser(browser, params)
        if claims.get("azp", audience) != audience:
            raise RefusedError(f"The LMS meant this for another tool: its client id is not rubricate's. {TELL}")
        message = _Posted(ours, _Only(platform), session_service=ours, cookie_service=ours)
        message.set_auto_validation(False)
        # An LMS whose clock is a second ahead would fail the check of `iat`, and the state's own age is checked.
        message.set_jwt_verify_options({"verify_aud": False, "verify_iat": False, "require": ["exp"]})
        with _refusing(f"This sign-in did not begin in this browser: its state is missing or wrong. {AGAIN}"):
            message.validate_state()
        with _refusing(f"This sign-in belongs to another: its nonce is wrong. {AGAIN}"):
            message.validate_jwt_format().validate_nonce().validate_registration()
        self._check_signature(message, platform)
        deployment = str(claims.get(f"{SPEC}/claim/deployment_id", ""))[:200]
        with _refusing(
            f"This deployment of rubricate is not registered. Its id is {deployment or 'missing'}. "
            f"Whoever runs rubricate can add it with `rubricate lti allow {platform.id} --deployment ID`."
        ):
            message.validate_deployment()
        with _refusing("The LMS sent a kind of launch that rubricate does not take, or left out a part of it."):
            if not (message.validate_message().is_resource_launch() or message.is_deep_link_launch()):
                raise LtiException
            launch = Launch.model_validate(claims)
        begun, relay, *_ = params["state"].removeprefix("state-").split(".")
        if not begun.isdecimal() or not 0 <= time.time() - int(begun[:20]) + 5 < SECONDS_TO_LAUNCH:
            raise RefusedError(f"This sign-in has expired. {AGAIN}")
        self._use(claims["nonce"])
        return platform, launch if message.is_deep_link_launch() else launch.model_copy(update={"linking": None}), relay

    def _check_signature(self, message: _Posted, platform: Platform) -> None:
        """The keys are fetched afresh before anyone is refused, since the LMS may have changed them."""
        began = time.monotonic()
        for since in (None, began):
            message.get_tool_conf().registration.set_key_set(self._key_sets.of(platform, since))
            try:
                message.validate_jwt_signature()
                return
            except (LtiException, jwt.PyJWTError, TypeError) as error:
                if isinstance(error.__cause__, jwt.ExpiredSignatureError | jwt.MissingRequiredClaimError):
                    clocks = "If it happens again, the clocks of the LMS and rubricate may differ."
                    raise RefusedError(f"This sign-in has expired. {AGAIN} {clocks}") from error
                unknown = isinstance(error, LtiKeyException)
        fault = "is not signed with any key that the LMS has published" if unknown else "has a wrong signature"
        raise RefusedError(f"This sign-in {fault}. {AGAIN}")

    def _use(self, nonce: str) -> None:
        with _refusing(f"This sign-in has been used already. {AGAIN}"), self._store.writing() as db:
            NONCES.add(db, nonce, {})


@contextmanager
def _refusing(why: str) -> Iterator[None]:
    """The library takes the claims' types on trust."""
    try:
        yield
    except (
        LtiException,
        OIDCException,
        jwt.PyJWTError,
        IntegrityError,
        LookupError,
        AttributeError,
        TypeError,
        ValueError,
    ) as error:
        raise RefusedError(why) from error
