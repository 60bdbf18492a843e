import re
from urllib.parse import urlsplit

import pytest

from tests.docs.manual import PAGES, ROOT, anchors, inline


def links(page):
    """The file and the anchor of each link and picture that stays within the project."""
    written = [link.attrs["href"] for link in inline(page, "link_open")]
    written += [image.attrs["src"] for image in inline(page, "image")]
    for link in map(urlsplit, written):
        if not link.scheme:
            yield ((ROOT / page).parent / link.path if link.path else ROOT / page).resolve(), link.fragment


@pytest.mark.parametrize("page", PAGES)
def test_links_and_anchors_resolve(page):
    for path, anchor in links(page):
        assert path.is_file()
        assert not anchor or anchor in anchors(path.relative_to(ROOT).as_posix())


def test_every_page_and_picture_is_linked_from_another():
    linked = {path for page in PAGES for path, _ in links(page) if path != ROOT / page}
    assert {*ROOT.glob("docs/**/*.md"), *ROOT.glob("docs/images/*")} <= linked


def test_the_pages_that_the_code_names_exist():
    files = (path for folder in ("src", "tests", "benchmarks") for path in (ROOT / folder).rglob("*"))
    code = (path.read_text(encoding="utf-8") for path in files if path.suffix in (".py", ".html", ".js", ".toml"))
    assert {name for text in code for name in re.findall(r"\bdocs/[\w/-]+\.md", text)} <= set(PAGES)
