import re
import tracemalloc

from rubricate.report import write_report


def test_memory_does_not_grow_with_the_class(tmp_path, result, rubric):
    path = tmp_path / "report.html"
    write_report(path, [result()], rubric)  # compiles the templates
    tracemalloc.start()
    try:
        write_report(path, (result(text=f"Essay {n}. " * 5000) for n in range(200)), rubric)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < path.stat().st_size / 5


def test_the_page_forbids_other_sources_and_leaves_no_other_file(tmp_path, essays, rubric):
    path = tmp_path / "report.html"
    write_report(path, essays, rubric)
    html = path.read_text(encoding="utf-8")
    assert "default-src 'none'" in html
    assert "unsafe-" not in html
    assert "://" not in html
    assert list(tmp_path.iterdir()) == [path]


def test_markup_in_an_essay_is_escaped(tmp_path, result, rubric):
    path = tmp_path / "report.html"
    write_report(path, [result("<blink>", "<blink>\x00\ud83c", extra={"<blink>": ["<blink>"]})], rubric)
    html = path.read_text(encoding="utf-8")
    assert "<blink>" not in html
    assert "&lt;blink&gt;\ufffd\ufffd" in html


def test_the_table_shows_a_short_answer_and_no_essay(tmp_path, result, rubric):
    path = tmp_path / "report.html"
    write_report(path, [result("a", "The gap <stops> it."), result("b", "A long essay. " * 20)], rubric)
    assert re.findall('class="answer" dir="auto">(.*?)<', path.read_text("utf-8")) == ["The gap &lt;stops&gt; it."]
