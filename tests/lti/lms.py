"""An LMS on loopback, for the tests and the benchmark.

lti1p3platform does its side of the protocol: logins, launches, deep linking, tokens, rosters and grades. This file
gives it pages and a gradebook, adds dynamic registration, which it lacks, and imitates Moodle's rule on timestamps.
"""

import html
import json
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request as PlatformRequest
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService
from pylti1p3.dynamic_registration import generate_key_pair
from starlette.concurrency import run_in_threadpool

ROLES = "http://purl.imsglobal.org/vocab/lis/v2"
TEACHER, LEARNER = f"{ROLES}/membership#Instructor", f"{ROLES}/membership#Learner"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
SUBMIT = "<script>document.forms[0].submit()</script>"
CLIENT, DEPLOYMENT, REGISTRATION_TOKEN, PAGE = "client-1", "7", "registration-token", 40


@cache
def key_pair(number):
    return generate_key_pair(2048)


@cache
def _loaded(private):
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    return load_pem_private_key(private.encode(), None)


class QuickRegistration(Registration):
    """The library would check its private key afresh for each signature, which takes longer than all else here."""

    def get_kid(self):
        return self.get_jwks()[0]["kid"]

    @staticmethod
    def encode_and_sign(payload, private_key, headers=None, expiration=None):
        return Registration.encode_and_sign(payload, _loaded(private_key), headers, expiration)

    def platform_encode_and_sign(self, payload, expiration=None):
        return self.encode_and_sign(payload, self.get_platform_private_key(), {"kid": self.get_kid()}, expiration)


class Configuration(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, lms):
        private, public = key_pair(lms.key)
        own = QuickRegistration().set_iss(lms.address).set_client_id(lms.client).set_deployment_id(DEPLOYMENT)
        own.set_platform_private_key(private).set_platform_public_key(public)
        if tool := lms.tool:
            own.set_oidc_login_url(tool["initiate_login_uri"]).set_tool_key_set_url(tool["jwks_uri"])
            own.set_launch_url(tool["redirect_uris"][0]).set_deeplink_launch_url(tool["redirect_uris"][0])
        self._registration = own

    def get_registration_by_params(self, **given):
        return self._registration


class Asked(PlatformRequest):
    def build_metadata(self, request):
        return request


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class Message(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class Roster(NamesRoleProvisioningService):
    def get_context_by_id(self):
        return Context(self.course, self.course, self.course)

    def get_member_data_page(self, page=1, limit=PAGE):
        people = [{"user_id": id, **person} for id, person in self.lms.people[self.course].items()]
        return {"content": people[(page - 1) * limit : page * limit], "has_next": len(people) > page * limit}


class Grades(AssignmentsGradesService):
    def update_score(self, line_item_id, score):
        """As Moodle does: a score must be a whole second later than the moment at which the last one was stored."""
        lms, book = self.lms, self.lms.gradebook[line_item_id]
        sent = int(datetime.fromisoformat(score["timestamp"]).timestamp())
        if score["userId"] in book and book[score["userId"]]["stored"] >= sent:
            return UpdateScoreStatus.OLD_TIMESTAMP
        book[score["userId"]] = score | {"stored": int(time.time() + lms.ahead)}
        lms.posted.append(score)
        return UpdateScoreStatus.SUCCESS

    def get_results(self, line_item_id, page=1, limit=PAGE):
        results = [
            {"userId": user, "resultScore": score.get("scoreGiven"), "resultMaximum": score.get("scoreMaximum")}
            for user, score in list(self.lms.gradebook[line_item_id].items())
        ]
        return {"content": results[(page - 1) * limit : page * limit], "has_next": len(results) > page * limit}

    find_lineitems = find_lineitem = create_lineitem = update_lineitem = delete_lineitem = None


@dataclass
class Lms:
    """`faults` holds each service's next answers: a Response, or a function of the true one."""

    address: str = ""
    client: str = CLIENT
    key: int = 0
    tool: dict | None = None
    shows_results: bool = True
    ahead: float = 0
    delay: float = 0
    people: dict = field(default_factory=lambda: defaultdict(dict))
    activities: dict = field(default_factory=dict)
    gradebook: dict = field(default_factory=lambda: defaultdict(dict))
    posted: list = field(default_factory=list)
    calls: list = field(default_factory=list)
    faults: dict = field(default_factory=lambda: defaultdict(deque))

    def enrol(self, course, id, name, *roles):
        self.people[course][id] = {"name": name, "roles": list(roles), "email": "same@example.org"}

    def knows(self, tool):
        """As its admin would type it in."""
        urls = {"initiate_login_uri": f"{tool}/lti/login", "jwks_uri": f"{tool}/lti/keys"}
        self.tool = urls | {"redirect_uris": [f"{tool}/lti/launch"]}

    def grade_by_hand(self, link, user, points):
        stamp = datetime.now(UTC)
        self.gradebook[link][user] = {"scoreGiven": points, "scoreMaximum": 100, "stored": int(stamp.timestamp())}

    def login_url(self, user, course, link=""):
        """With no `link`, to add an activity."""
        login = Login(None, Configuration(lms=self))
        login.set_lti_message_hint(json.dumps([course, link]))
        return login.initiate_login(user)

    def launch(self, asked):
        """The form that answers the tool's request."""
        (course, link), user = json.loads(asked["lti_message_hint"]), asked["login_hint"]
        assert asked["redirect_uri"] in self.tool["redirect_uris"]
        message, person = Message(Asked({"get_data": asked}), Configuration(lms=self)), self.people[course][user]
        message.set_user_data(user, person["roles"], person["name"], person["email"])
        message.set_launch_context_claim(course, context_title=f"Course {course}")
        message.set_nrps(f"{self.address}/courses/{course}/members")
        if link:
            item = self.activities.get(link, {})
            message.set_resource_link_claim(link)
            message.set_custom_parameters_claim(item.get("custom", {}))
            column = f"{self.address}/columns/{link}?type_id={DEPLOYMENT}" if "lineItem" in item else None
            message.set_ags(f"{self.address}/columns", column, results_service_enabled=self.shows_results)
        else:
            message.set_dl(f"{self.address}/added", extra_data={"course": course})
        return message.lti_launch()

    def add_activity(self, signed):
        (item,) = Configuration(lms=self).validate_deeplinking_resp({"JWT": signed})
        self.activities[link := f"link-{len(self.activities) + 1}"] = item
        return link


def framing(url):
    listen = "addEventListener('message', ({data}) => (document.title = data.subject))"
    frame = f'<iframe src="{html.escape(url)}" style="width: 96vw; height: 90vh"></iframe>'
    return HTMLResponse(f"<title>LMS</title><script>{listen}</script>{frame}")


def app_of(lms):
    app = FastAPI()

    async def serve(name, request, answer):
        lms.calls.append(name)
        body = await request.body()
        query = {key: int(value) for key, value in request.query_params.items() if key in ("page", "limit")}
        asked = {"method": request.method, "headers": request.headers, "get_data": query}
        asked["json"] = json.loads(body) if "json" in request.headers.get("Content-Type", "") else None
        fault = lms.faults[name].popleft() if lms.faults[name] else None
        if isinstance(fault, Response):
            return fault
        await run_in_threadpool(time.sleep, lms.delay)
        true = await run_in_threadpool(answer, Asked(asked))
        return fault(true) if fault else true

    def replied(answer, pick):
        more = answer.result and answer.result.get("next")
        body = pick(answer.result) if answer.result else {"reason": answer.message}
        return JSONResponse(body, answer.code, {"Link": generate_next_link(more)} if more else {})

    def grades(asked, link):
        service = Grades(asked, Configuration(lms=lms), f"{lms.address}/columns", f"{lms.address}/columns/{link}")
        service.lms = lms
        return service

    @app.get("/register")
    def register(url: str):
        query = {"openid_configuration": f"{lms.address}/configuration", "registration_token": REGISTRATION_TOKEN}
        return framing(f"{url}?{urlencode(query)}")

    @app.get("/configuration")
    async def configuration(request: Request):
        paths = {"authorization_endpoint": "auth", "token_endpoint": "token", "jwks_uri": "keys"}
        urls = {name: f"{lms.address}/{path}" for name, path in (paths | {"registration_endpoint": "tools"}).items()}
        product = {"https://purl.imsglobal.org/spec/lti-platform-configuration": {"product_family_code": "test"}}
        return await serve("configuration", request, lambda _: {"issuer": lms.address, **urls, **product})

    @app.post("/tools")
    async def tools(request: Request):
        def answer(asked):
            assert asked.headers["Authorization"] == f"Bearer {REGISTRATION_TOKEN}"
            lms.tool = asked.json
            return lms.tool | {"client_id": lms.client, TOOL: lms.tool[TOOL] | {"deployment_id": DEPLOYMENT}}

        return await serve("tools", request, answer)

    @app.get("/keys")
    async def keys(request: Request):
        return await serve("keys", request, lambda _: Configuration(lms=lms).get_jwks())

    @app.get("/courses/{course}")
    def open_activity(course: str, user: str, link: str = ""):
        return framing(lms.login_url(user, course, link))

    @app.get("/auth")
    def authorize(request: Request):
        form = lms.launch(dict(request.query_params))
        fields = "".join(f'<input type=hidden name={name} value="{form[name]}">' for name in ("id_token", "state"))
        return HTMLResponse(f'<form method=post action="{form["launch_url"]}">{fields}</form>{SUBMIT}')

    @app.post("/added")
    async def added(request: Request):
        link = await run_in_threadpool(lms.add_activity, (await request.form())["JWT"])
        return HTMLResponse(f"<p id=added>{link}</p>")

    @app.post("/token")
    async def token(request: Request):
        await request.body()
        form = dict(await request.form())
        return await serve("token", request, lambda _: Configuration(lms=lms).get_access_token(form))

    @app.get("/courses/{course}/members")
    async def members(request: Request, course: str):
        def answer(asked):
            asked.get_data.setdefault("limit", PAGE)
            service = Roster(asked, Configuration(lms=lms), f"{lms.address}/courses/{course}/members")
            service.lms, service.course = lms, course
            return replied(service.handle_resp(service.handle_get_members), lambda found: found)

        return await serve("members", request, answer)

    @app.get("/columns/{link}/results")
    async def results(request: Request, link: str):
        def answer(asked):
            service = grades(asked, link)
            return replied(
                service.handle_resp(service.handle_get_results, line_item_id=link), lambda found: found["content"]
            )

        return await serve("results", request, answer)

    @app.post("/columns/{link}/scores")
    async def scores(request: Request, link: str, type_id: str):
        def answer(asked):
            assert asked.headers["Content-Type"] == "application/vnd.ims.lis.v1.score+json"
            service = grades(asked, link)
            return replied(service.handle_resp(service.handle_update_score, line_item_id=link), None)

        return await serve("scores", request, answer)

    return app
