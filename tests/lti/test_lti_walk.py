"""In Chromium, with rubricate in a frame of another site."""

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from rubricate.cli import main
from rubricate.lti import courier
from tests.serving import wait_until

ESSAY = "Dark roads soak up the sun. Trees give shade and cool the street."


@pytest.fixture
def tab(browser):
    """Makes a tab in a browser of its own. A script error or a breach of the CSP fails the test."""
    contexts, faults = [], []

    def tab():
        contexts.append(context := browser.new_context())
        context.on("weberror", lambda fault: faults.append(fault.error.message))
        context.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        context.on("dialog", lambda dialog: dialog.accept())
        return context.new_page()

    yield tab
    for context in contexts:
        context.close()
    assert not faults


def framed(page, lms, user, link=""):
    page.goto(f"{lms.address}/courses/bio?user={user}&link={link}")
    return page.frame_locator("iframe")


def make_assignment(view):
    view.get_by_role("link", name="Paste one").click()
    view.get_by_label("Title of the assignment").fill("Heat")
    view.get_by_label("The rubric").fill("Shade: Trees give shade.")
    view.get_by_role("button", name="Continue").click()
    view.get_by_role("button", name="Create the assignment").click()
    view.get_by_role("button", name="Use this assignment").click()


def test_from_registration_to_a_grade_in_the_gradebook(tab, workspace, lms, tool):
    command = ["lti", "invite", lms.address, "--public-url", tool, "--data", str(workspace.folder)]
    admin, teacher, student = tab(), tab(), tab()
    admin.goto(f"{lms.address}/register?url={CliRunner().invoke(main, command).stdout.strip()}")
    expect(admin).to_have_title("org.imsglobal.lti.close")

    with courier.running(workspace.store):
        make_assignment(view := framed(teacher, lms, "t1"))
        link = view.locator("#added").inner_text()
        assert lms.activities[link]["title"] == "Heat"
        expect(framed(teacher, lms, "t1", link).get_by_text("Not handed in: 3")).to_be_visible()

        desk = framed(student, lms, "s1", link)
        desk.get_by_label("Type or paste it").fill(ESSAY)
        expect(desk.get_by_text("Saved, but not handed in yet.")).to_be_visible()
        desk.get_by_role("button", name="Hand in this text").click()
        expect(desk.get_by_text("Your essay has arrived")).to_be_visible()
        desk.get_by_label("Or upload it").set_input_files(
            {"name": "heat.txt", "mimeType": "text/plain", "buffer": f"{ESSAY} Parks help.".encode()}
        )
        desk.get_by_role("button", name="Hand in this file").click()
        expect(desk.locator("#receipt")).to_contain_text("heat.txt")
        workspace.work()

        view = framed(teacher, lms, "t1", link)
        view.get_by_role("link", name="Review", exact=True).click()
        view.get_by_role("radio").last.check()
        view.locator("textarea[name=comment]").fill("Good use of <shade> & parks.")
        view.locator("#save").click()
        expect(view.locator("#save")).to_have_count(0)
        view.get_by_role("link", name="By criterion").first.click()
        expect(view.get_by_text("Student One").first).to_be_attached()
        view.get_by_role("link", name="Release", exact=True).click()
        assert not lms.posted
        view.get_by_role("button", name="Release feedback").click()
        view.get_by_role("link", name="See which grades arrived").click()
        expect(view.get_by_text("In the gradebook: 1")).to_be_visible(timeout=60_000)

    (score,) = lms.posted
    assert (score["userId"], score["scoreGiven"], score["gradingProgress"]) == (
        "s1",
        score["scoreMaximum"],
        "FullyGraded",
    )
    assert "Good use of <shade> & parks." in score["comment"]
    expect(framed(student, lms, "s1", link).get_by_text("Good use of <shade> & parks.")).to_be_visible()


class NoCookiesInFrames:
    """As a browser that keeps no partitioned cookie."""

    def __init__(self, app):
        self.app = app

    async def __call__(self, scope, receive, send):
        async def without(message):
            headers = [pair for pair in message.get("headers", ()) if b"Partitioned" not in pair[1]]
            await send(message | {"headers": headers})

        await self.app(scope, receive, without)


class TestWithNoCookiesInFrames:
    @pytest.fixture
    def app(self, app):
        return NoCookiesInFrames(app)

    def window(self, page, lms, user, link=""):
        with page.context.expect_page() as opened:
            framed(page, lms, user, link).get_by_role("link", name="Open rubricate").click()
        return opened.value

    def test_a_new_window_is_offered_and_the_choice_made_there_reaches_the_frame(self, tab, lms, platform):
        make_assignment(window := self.window(teacher := tab(), lms, "t1"))
        expect(window.get_by_text("Close this window")).to_be_visible()
        link = teacher.frame_locator("iframe").locator("#added").inner_text()
        window = self.window(tab(), lms, "s1", link)
        window.get_by_label("Type or paste it").fill(ESSAY)
        window.get_by_role("button", name="Hand in this text").click()
        expect(window.get_by_text("Your essay has arrived")).to_be_visible()


def test_a_site_that_is_not_registered_cannot_frame_it(browser, lms, tool, platform):
    with browser.new_context() as context:
        page, complaints = context.new_page(), []
        page.on("console", lambda said: complaints.append(said.text))
        page.goto(f"{lms.address}/register?url={tool}/sign-in")
        expect(page.frame_locator("iframe").get_by_role("button", name="Sign in")).to_be_visible()
        page.goto(f"{lms.address.replace('localhost', '127.0.0.1')}/register?url={tool}/sign-in")
        wait_until(lambda: page.wait_for_timeout(50) or any("frame-ancestors" in said for said in complaints))
        expect(page.frame_locator("iframe").get_by_role("button", name="Sign in")).to_have_count(0)
