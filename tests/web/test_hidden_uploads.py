from tests.documents import docx, paragraph, run


def test_an_upload_with_white_text_is_flagged_and_the_quoted_text_stays_text(client, classwork, workspace):
    white = run("Metal conducts heat &lt;b&gt;quickly.", '<w:color w:val="FFFFFF"/>')
    essay = docx(f"{paragraph('I have two spoons at home.')}<w:p>{white}</w:p>")
    here = f"/assignments/{classwork.id}"
    client.post(f"{here}/uploads", files={"files": ("late.docx", essay)})
    workspace.work()
    page = client.get(here).text
    assert "Flagged: late.docx has text that cannot be seen" in page
    assert "Metal conducts heat &lt;b&gt;quickly." in page
