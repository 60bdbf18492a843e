"""Someone who goes between the LMS and rubricate as a browser would, for the tests and the benchmark."""

import html
import re
from urllib.parse import parse_qsl, urlsplit

from tests.serving import connect


def field(answer, name):
    return html.unescape(re.search(rf'name="{name}" (?:value|content)="([^"]*)"', answer.text)[1])


def said(answer):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", answer.text)).split())


class Visitor:
    def __init__(self, lms, tool):
        self.lms, self.tool, self.client = lms, tool, connect(tool, follow_redirects=True)

    def vouched(self, user, course, link=""):
        """The LMS's signed form, not yet sent."""
        url = self.lms.login_url(user, course, link)
        while url.startswith(self.tool):
            answer = self.client.get(url, follow_redirects=False)
            assert answer.is_redirect, said(answer)
            url = str(answer.next_request.url)
        form = self.lms.launch(dict(parse_qsl(urlsplit(url).query)))
        return {name: form[name] for name in ("id_token", "state")}

    def send(self, form):
        return self.client.post("/lti/launch", data=form)

    def open(self, user, course, link=""):
        return self.send(self.vouched(user, course, link))

    def get(self, path, **options):
        return self.client.get(path, **options)

    def post(self, path, files=None, **fields):
        token = self.client.cookies.get("rubricate_csrf", "")
        return self.client.post(path, data=fields | {"csrf": token}, files=files)

    def add_activity(self, user, course, rubric, workspace):
        """Gives the activity's id in the LMS, and its assignment."""
        choices = self.open(user, course).url
        assignments = workspace.assignments(workspace.accounts.by_session(self.client.cookies["rubricate_session"]))
        work = assignments.open(assignments.create("Heat", rubric).id)
        return self.lms.add_activity(field(self.post(choices, chosen=f"use:{work.id}"), "JWT")), work
