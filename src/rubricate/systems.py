"""Where Windows and macOS differ from Linux: in paths, and in what a shell does."""

import glob
import os
import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable
from pathlib import Path

WINDOWS = sys.platform == "win32"
LONGEST_WINDOWS_PATH = 259
FOLDS_NAMES = sys.platform in ("win32", "darwin")


def path_key(path: Path) -> Path:
    """Equal for two paths that lead to one place, even if nothing is there yet."""
    return Path(unicodedata.normalize("NFC", str(path.resolve())).lower()) if FOLDS_NAMES else path.resolve()


def literal(folder: Path) -> Path:
    """The form in which Windows takes any length of path below it, and a name such as Con.docx for a file's."""
    text = str(folder.absolute())
    if not WINDOWS or text.startswith("\\\\?\\"):
        return folder
    return Path(f"\\\\?\\UNC{text[1:]}" if text.startswith("\\\\") else f"\\\\?\\{text}")


def is_too_long(path: Path) -> bool:
    return WINDOWS and len(str(path.absolute())) > LONGEST_WINDOWS_PATH


def shell_word(word: object) -> str:
    """As it would be typed in a command. Command Prompt has no single quotes."""
    if not WINDOWS:
        return shlex.quote(str(word))
    return str(word) if re.fullmatch(r"[\w.:/\\-]+", str(word)) else f'"{word}"'


def expand_wildcards(words: Iterable[str]) -> list[str]:
    """What a shell does elsewhere with `~`, `*` and `?`. Brackets stay, since downloads have names like a[1].docx."""
    expanded = []
    for word in map(os.path.expanduser, words):
        found = glob.glob(word.replace("[", "[[]")) if re.search(r"[*?]", word) else []  # noqa: PTH207 (any path)
        expanded += sorted(path for path in found if not Path(path).name.startswith("~$")) or [word]  # Office's locks
    return expanded
