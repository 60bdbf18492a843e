"""Dynamic registration: the admin makes a link that works once, for an LMS at the addresses that they name."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

import requests
from pydantic import Field, ValidationError
from pylti1p3.dynamic_registration import DynamicRegistration
from pylti1p3.exception import LtiServiceException

from rubricate.lti.fetching import LmsError, failure, session_for
from rubricate.lti.keys import Keys
from rubricate.lti.launches import SPEC, RefusedError
from rubricate.lti.platforms import Platform, Platforms, origin_of
from rubricate.lti.roles import Claims
from rubricate.lti.services import RESULTS, ROSTER, SCORE
from rubricate.lti.tickets import Tickets
from rubricate.workspace.storage.columns import new_token
from rubricate.workspace.storage.store import Store

INVITATIONS = Tickets("invitation", timedelta(days=7))
LOGIN, LAUNCH, KEY_SET = "/lti/login", "/lti/launch", "/lti/keys"
TOOL = f"{SPEC}-tool-configuration"


class _Product(Claims):
    product_family_code: str = ""


class _Configuration(Claims):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    registration_endpoint: str
    authorization_server: str = ""
    product: _Product = Field(alias="https://purl.imsglobal.org/spec/lti-platform-configuration")


class _Registrar(DynamicRegistration):
    client_name = "rubricate"
    description = "Essays handed in, marked against a rubric, and returned with feedback."

    def __init__(self, public_url: str, configuration_url: str, token: str) -> None:
        self._here, self._url, self._token = public_url, configuration_url, token

    def get_openid_configuration(self) -> dict[str, Any]:
        """Canvas wants the token for this too. What an address that the admin named says of its services is trusted."""
        with session_for([origin_of(self._url)]) as session:
            response = session.get(self._url, headers={"Authorization": f"Bearer {self._token}"} if self._token else {})
        if not response.ok:
            raise failure(response)
        self._lms = _Configuration.model_validate_json(response.content)
        return self._lms.model_dump(by_alias=True)

    def get_request_session(self) -> requests.Session:
        return session_for([origin_of(self._lms.registration_endpoint)])

    def get_openid_configuration_endpoint(self) -> str:
        return self._url

    def get_registration_token(self) -> str:
        return self._token

    def get_initiate_login_uri(self) -> str:
        return self._here + LOGIN

    def get_target_link_uri(self) -> str:
        return self._here + LAUNCH

    def get_redirect_uris(self) -> list[str]:
        return [self._here + LAUNCH]

    def get_jwks_uri(self) -> str:
        return self._here + KEY_SET

    def get_logo_uri(self) -> str:
        return f"{self._here}/lti/icon.svg"

    def get_domain(self) -> str:
        return urlsplit(self._here).netloc

    def get_scopes(self) -> list[str]:
        return [SCORE, RESULTS, ROSTER]

    def get_claims(self) -> list[str]:
        return ["iss", "sub", "name", "given_name", "family_name"]

    def get_messages(self) -> list[dict[str, Any]]:
        places = ["assignment_selection"] if self._lms.product.product_family_code == "canvas" else ["ContentArea"]
        message = {"type": "LtiDeepLinkingRequest", "target_link_uri": self._here + LAUNCH, "label": self.client_name}
        return [{**message, "placements": places}]

    def lti_registration_data(self) -> dict[str, Any]:
        data = super().lti_registration_data()
        data[TOOL]["https://canvas.instructure.com/lti/privacy_level"] = "name_only"
        return data

    def complete_registration(
        self, openid_configuration: dict[str, Any], openid_registration: dict[str, Any]
    ) -> dict[str, Any]:
        lms, deployment = self._lms, openid_registration[TOOL].get("deployment_id")
        return {
            "issuer": lms.issuer,
            "client_id": str(openid_registration["client_id"]),
            "auth_url": lms.authorization_endpoint,
            "token_url": lms.token_endpoint,
            "keys_url": lms.jwks_uri,
            "deployments": [str(deployment)] if deployment else [],
            "audience": lms.authorization_server if "://" in lms.authorization_server else "",  # not a bare host
        }


def invite(store: Store, addresses: Sequence[str], settings_at: str | None) -> str:
    """The LMS's settings may be at an address that others share, which must not frame the app."""
    origins = list(dict.fromkeys(map(origin_of, addresses)))
    Keys(store).current()
    with store.writing() as db:
        INVITATIONS.add(
            db, token := new_token(), {"addresses": origins, "settings_at": settings_at and origin_of(settings_at)}
        )
    return token


def invited(store: Store, invitation: str) -> dict[str, Any]:
    with store.reading() as db:
        if found := INVITATIONS.get(db, invitation):
            return found
    raise RefusedError(
        "This registration link has been used, or is over a week old. `rubricate lti invite` makes another."
    )


def register(store: Store, invitation: str, public_url: str, configuration_url: str, token: str) -> Platform:
    addresses = (named := invited(store, invitation))["addresses"]
    if not configuration_url:
        raise RefusedError(
            "This link is for your LMS to open. Paste it where the LMS asks for a tool's registration URL."
        )
    if (origin := origin_of(configuration_url)) not in (*addresses, named["settings_at"]):
        raise RefusedError(
            f"This link was made for {addresses[0]}, but the LMS's settings are at {origin}. If that is your LMS's "
            f"too, make another link, and add `--settings-at {origin}`."
        )
    try:
        settings = _Registrar(public_url, configuration_url, token).register()
    except LtiServiceException as error:
        raise failure(error.response) from error
    except (ValidationError, AssertionError, KeyError, AttributeError, TypeError, requests.RequestException) as error:
        raise LmsError(
            "The LMS's answer is not an LTI registration. `rubricate lti add` registers it by hand."
        ) from error
    platform = Platforms(store).add(Platform(addresses=addresses, **settings))
    with store.writing() as db:
        INVITATIONS.take(db, invitation)
    return platform
