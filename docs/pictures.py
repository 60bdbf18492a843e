"""Take the manual's pictures again, by following the teacher's guide with a bundled, model-written class.

    python -m docs.pictures

It needs the `dev` extra, and Chromium on PATH or named in RUBRICATE_CHROMIUM.
"""

import io
import os
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from rubricate.workspace import Workspace
from tests.serving import PATIENCE, serving

IMAGES = Path(__file__).with_name("images")
WIDTH, HEIGHT = 1200, 800
STUDENT = "essay-63"


def take(page: Page, name: str, height: int = HEIGHT) -> None:
    page.wait_for_load_state("networkidle")
    picture = Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    picture = picture.crop((0, 0, WIDTH, height))
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(IMAGES / f"{name}.png", optimize=True)


def press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def open_tab(page: Page, name: str) -> None:
    page.get_by_label("This assignment").get_by_role("link", name=name).click()


def evening(page: Page) -> None:
    press(page, "Choose a starter rubric")
    press(page, "Argument")
    page.get_by_role("heading", name="Criteria").first.evaluate("heading => heading.scrollIntoView()")
    take(page, "rubric")

    page.goto("/new/starters")
    press(page, "Try the science example")
    expect(page.locator("[data-progress]")).to_have_count(0, timeout=PATIENCE * 1000)
    page.reload()
    take(page, "overview", height=595)

    press(page, STUDENT)
    page.wait_for_load_state("networkidle")
    page.keyboard.press("a")
    page.get_by_role("group", name="The shape of a city").locator(".name").click()
    expect(page.get_by_text("Changes kept")).to_be_visible()
    take(page, "review")
    with page.expect_navigation():
        press(page, "Accept and next")

    open_tab(page, "By criterion")
    take(page, "criterion")

    open_tab(page, "Release")
    press(page, "Release feedback")
    take(page, "release")

    press(page, "Make links")
    page.goto(page.get_by_label(f"Link for {STUDENT}").input_value())
    take(page, "student")


def main() -> None:
    chromium = os.environ.get("RUBRICATE_CHROMIUM") or shutil.which("chromium")
    with tempfile.TemporaryDirectory() as folder, serving(folder) as (_, address), sync_playwright() as playwright:
        with Workspace(Path(folder)) as workspace:
            link = workspace.accounts.issue_link(workspace.accounts.teachers()[0])
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(base_url=address, viewport={"width": WIDTH, "height": HEIGHT})
        page.goto(f"/sign-in/{link}")
        evening(page)


if __name__ == "__main__":
    main()
