"""What Moodle and Canvas do with an upload, by the rules in their source."""

import csv
import html
import io
import re
from zipfile import ZipFile

PHP_CELL = re.compile(r'(?:"((?:\\.|""|[^"])*+)")?([^,\r\n]*)(,|\r?\n|\Z)', re.DOTALL)  # a backslash escapes a quote


def table(path):
    return list(csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


def php_rows(path):
    rows = [[]]
    for quoted, rest, end in PHP_CELL.findall(path.read_bytes().decode("utf-8-sig").rstrip()):
        rows[-1].append(quoted.replace('""', '"') + rest)
        if not end:
            break
        rows += [[]] * (end != ",")
    assert len(set(map(len, rows))) == 1, "Moodle rejects the whole sheet."
    return rows


class Moodle:
    """An assignment as its worksheet shows it. Comments that are there have formatting, which the worksheet lacks."""

    def __init__(self, worksheet, group_ids=None):
        self.rows = {row["Identifier"].removeprefix("Participant "): row for row in table(worksheet)}
        self.grades = {id: row["Grade"] for id, row in self.rows.items() if row["Grade"]}
        comments = {id: row["Feedback comments"] for id, row in self.rows.items()}
        self.comments = {id: f"<b>{html.escape(text)}</b>" for id, text in comments.items() if text}
        self.files, self.group_ids = {}, group_ids

    def upload_worksheet(self, path):
        header, *rows = php_rows(path)
        assert header[0] != "Feedback comments"
        for row in (dict(zip(header, cells, strict=True)) for cells in rows):
            own = self.rows[id := row["Identifier"][len("Participant ") :]]
            assert row["Last modified (grade)"] == own["Last modified (grade)"]
            if "Scale" in own:
                assert row["Grade"] in own["Scale"].split("   ")
            else:
                assert 0 <= float(row["Grade"]) <= float(own["Maximum Grade"])
            self.grades[id] = row["Grade"]
            if "Feedback comments" in row:
                self.comments[id] = row["Feedback comments"]

    def upload_files(self, path):
        with ZipFile(path) as archive:
            for name in archive.namelist():
                _, number, kind, plugin, _ = name.split("_", 4)
                assert (kind, plugin) == ("assignsubmission", "file")
                group = self.group_ids[number] if self.group_ids else None
                for id in [id for id, row in self.rows.items() if row["Group"] == group] if group else [number]:
                    assert id in self.rows.keys() - self.files
                    self.files[id] = archive.read(name).decode(errors="replace")

    def download(self, path):
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            rows = csv.DictWriter(file, list(next(iter(self.rows.values()))))
            rows.writeheader()
            for id, row in self.rows.items():
                comment = html.unescape(re.sub("<[^>]*>", "", self.comments.get(id, "")))
                rows.writerow(row | {"Grade": self.grades.get(id, ""), "Feedback comments": comment})


class Canvas:
    """`scores` are by student and assignment. The assignment 9 has a rubric that is used for grading."""

    def __init__(self, scores, pass_or_fail=False):
        self.scores, self.points, self.pass_or_fail = dict(scores), {}, pass_or_fail

    def import_gradebook(self, path):
        rows = table(path)
        header = list(rows[0])
        assert (header[:2], "Section" in header) == (["Student", "ID"], True)
        for name in header[header.index("Section") + 1 :]:
            if not re.search("(Current|Final|Override) (Score|Points|Grade)", name):
                assignment = re.fullmatch(r".* \((\d+)\)", name)[1]
                for row in rows:
                    if "Points Possible" in row["Student"]:
                        self.points[assignment] = row[name]
                    else:
                        self._grade(row["ID"], assignment, row[name])

    def import_rubric(self, path):
        for row in table(path):
            points = [float(cell or 0) for name, cell in row.items() if name.endswith(" - Points")]
            self._grade(row["Student Id"], "9", str(sum(points)))

    def _grade(self, student, assignment, cell):
        score = float(cell) if re.fullmatch(r"[\d.]+", cell) else 0 if cell else None
        self.scores[student, assignment] = ("complete" if score else "incomplete") if self.pass_or_fail else score
