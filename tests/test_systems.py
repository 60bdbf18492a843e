"""What differs on Windows and macOS, as far as any system can show it."""

import builtins
import os
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from rubricate import InputError, Rubric, files, systems
from rubricate.encoders.networks import open_session
from rubricate.workspace import File, Workspace
from rubricate.workspace.storage.backup import back_up, restore


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(systems, "WINDOWS", True)


def test_wildcards_are_expanded_and_brackets_are_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b1.docx", "b[1].docx", "a.docx", "~$a.docx"):
        Path(name).touch()
    assert systems.expand_wildcards(["*.docx"]) == ["a.docx", "b1.docx", "b[1].docx"]
    assert systems.expand_wildcards(["b[1].*"]) == ["b[1].docx"]
    assert systems.expand_wildcards(words := ["b[1].docx", "Why?", "%PATH%", "*.pdf"]) == words


def test_a_printed_command_suits_command_prompt(windows, run):
    assert f'--rubric "{Path("R&D class", "rubric.yaml")}"' in run("init", "R&D class").stderr
    assert systems.shell_word(r"class\rubric.yaml") == r"class\rubric.yaml"


@pytest.mark.parametrize(
    ("folder", "form"),
    [(r"C:\data", r"\\?\C:\data"), (r"\\school\home\a", r"\\?\UNC\school\home\a"), (r"\\?\C:\data", r"\\?\C:\data")],
)
def test_the_form_of_a_path_that_has_no_limits(windows, folder, form):
    class Folder(PureWindowsPath):
        def absolute(self):
            return self

    assert str(systems.literal(Folder(folder))) == form


def test_a_path_too_long_for_windows_is_called_that(windows, tmp_path):
    with pytest.raises(InputError, match="259 characters"):
        files.read_text(tmp_path / ("a" * 130) / ("b" * 130))


def test_names_that_differ_in_case_or_accents_form_are_one_file(run, example, model_file, monkeypatch):
    monkeypatch.setattr(systems, "FOLDS_NAMES", True)
    done = run(
        "assess", example / "new.csv", "--model", model_file, "-o", "Caf\xe9.csv", "--canvas-rubric", "cafe\u0301.csv"
    )
    assert (done.exit_code, "named for two outputs" in done.stderr) == (2, True)


def test_output_is_utf8_whatever_the_code_page_and_no_file_is_opened_in_it(example, model_file, tmp_path):
    (table := tmp_path / "in.csv").write_bytes("id,text\n李明,Trees give shade.\nŁucja,Roofs get hot.\n".encode())
    command = [
        sys.executable,
        "-X",
        "warn_default_encoding",
        "-m",
        "rubricate",
        "suggest",
        table,
        "--model",
        model_file,
    ]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert sorted(done.stdout.decode().split()) == ["Łucja", "李明"]
    assert b"encoding" not in done.stderr


def test_the_worker_waits_for_its_parent_elsewhere_than_on_standard_input():
    code = "import os; from rubricate.workspace.training.worker import _take_standard_input as take; pipe = take()\n"
    code += "print(os.read(0, 4), os.read(pipe, 4))"
    done = subprocess.run([sys.executable, "-c", code], input=b"pipe", capture_output=True, check=True)
    assert done.stdout.strip() == b"b'' b'pipe'"


def test_an_odd_folder_and_odd_names_lose_nothing(tmp_path):
    names = ["Con.txt", "nul.txt", "a:b?.txt", f"{'long ' * 38}name.txt"]
    rubric = Rubric.from_dict({"topics": [{"id": "heat", "description": "Heat moves."}]})
    with Workspace(tmp_path / "Zoë 100%20 #1 & co") as workspace:
        assignments = workspace.assignments(workspace.accounts.add("Teacher One"))
        work = assignments.open(assignments.create("Heat", rubric).id)
        work.intake.upload([File(name, f"Essay number {n} is on heat.".encode()) for n, name in enumerate(names)])
        assert {entry.key for entry in work.reviews.entries()} == {"Con", "nul", "a_b_", names[-1][:-4]}
        back_up(workspace.store, backup := workspace.folder / "50% #2.backup")
        restore(workspace.store, backup, replace=True)
        assert work.get().essays == len(names)
        assert not list((workspace.folder / "scratch").iterdir())


def test_windows_without_its_runtime_is_told_what_to_install(monkeypatch):
    def failing(name, *given, real=builtins.__import__):
        if name == "onnxruntime":
            raise ImportError("DLL load failed while importing onnxruntime_pybind11_state")
        return real(name, *given)

    monkeypatch.setattr(builtins, "__import__", failing)
    with pytest.raises(InputError, match=r"Visual C\+\+"):
        open_session(b"")
