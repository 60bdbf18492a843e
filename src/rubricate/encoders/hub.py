"""Encoders on Hugging Face: which names are theirs, and fetching no more of them than is needed."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from io import StringIO
from pathlib import Path
from typing import Any

from rubricate.encoders.recipe import NETWORK_FILES, TOKENIZER_FILE, WEIGHTS_FILE, plain_pooling, read_recipe
from rubricate.errors import InputError, Problem
from rubricate.files import DISK_FULL, disk_is_full
from rubricate.runtime import DOWNLOADING, Progress

HUB_NAME = re.compile(r"(?P<name>(?P<owner>\w[\w-]*)/\w[\w.-]*)(@(?P<revision>\w[\w./-]*))?", re.ASCII)
COMMIT = re.compile(r"[0-9a-f]{40}")
SETTINGS = ["*config*.json", "modules.json", TOKENIZER_FILE]
NO_DOWNLOAD = "no_download"  # the kind of problem that a connection would mend
SECONDS_FOR_AN_ANSWER = 3
SAFE_WEIGHTS = [WEIGHTS_FILE, f"*/{WEIGHTS_FILE}"]


def _quieten() -> None:
    """The hub's client reads these when it is imported. Windows lets few users make links, and none are needed."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_SYMLINKS_WARNING", "1")


def hub_name(source: str | os.PathLike[str]) -> tuple[str, str | None] | None:
    """The name and revision in OWNER/NAME[@REVISION], unless OWNER is a folder here, which makes it a path."""
    match = HUB_NAME.fullmatch(source) if isinstance(source, str) else None
    return (match["name"], match["revision"]) if match and not Path(match["owner"]).is_dir() else None


def downloaded(name: str, revision: str | None) -> Path | None:
    """The folder of this very commit, if it is on this computer. No request is made."""
    if not (HUB_NAME.fullmatch(name) and revision and COMMIT.fullmatch(revision)):
        return None
    _quieten()
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(name, TOKENIZER_FILE, revision=revision)
    return Path(found).parent if isinstance(found, str) and read_recipe(Path(found).parent) else None


def download(name: str, revision: str | None) -> Path:
    """A folder named after the commit, with the settings and one form of the weights: never code or a pickle."""
    folder = _snapshot(name, revision, SETTINGS)
    choices = [[network, f"{network}_data"] for network in NETWORK_FILES] if plain_pooling(folder) else []
    for patterns in [*choices, SAFE_WEIGHTS]:
        if read_recipe(folder):
            break
        _snapshot(name, folder.name, patterns)
    return folder


def fetch_files(
    name: str, revision: str, filenames: Sequence[str], title: str, size: str, otherwise: str, progress: Progress
) -> Path:
    """The folder with these files of one commit. The last is the large one.

    `otherwise` says how to do without the download.
    """
    before = most = whole = 0

    def report(done: int, total: int) -> None:
        nonlocal most, whole
        # The hub may count what is sent and what is saved, by turns.
        most, whole = max(most, before + done), max(whole, total and before + total)
        progress(f"{DOWNLOADING} {title} ({size}, once only), in MB", min(most, whole) // 10**6, whole // 10**6)

    try:
        for filename in filenames[:-1]:
            before += fetch_pinned(name, revision, filename, lambda done, total: report(0, 0)).stat().st_size
        return fetch_pinned(name, revision, filenames[-1], report).parents[filenames[-1].count("/")]
    except Exception as error:  # which errors it raises depends on the HTTP library beneath
        cause = f"{title.capitalize()} ({size}, needed once) is not on this computer, and could not be downloaded"
        if disk_is_full(error):
            raise InputError(replace(DISK_FULL, cause=f"{cause}: the disk is full.")) from error
        fix = (
            f"Connect to the internet and try again ({type(error).__name__}). Or copy {', '.join(filenames)} from "
            f"https://huggingface.co/{name}/tree/{revision} into a folder, and {otherwise}"
        )
        raise InputError(Problem(NO_DOWNLOAD, f"{cause}.", fix)) from error


def pinned_folder(name: str, revision: str) -> Path:
    """By the hub's documented layout. Asking its client instead would take longer than assessing an essay."""
    _quieten()
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots", revision)


def fetch_pinned(name: str, revision: str, filename: str, report: Callable[[int, int], None] | None = None) -> Path:
    """One file of one commit. `report` takes the bytes done and in all, in place of the hub's own progress bar."""
    if (here := pinned_folder(name, revision) / filename).is_file():
        return here
    if report:
        report(0, 0)  # with no network, the client takes half a minute to give up
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class ReportingBar(tqdm):  # type: ignore[misc]
        def __init__(self, **settings: Any) -> None:
            super().__init__(total=settings.get("total"), initial=settings.get("initial", 0), file=StringIO())

        def display(self, *_: object, **named: object) -> None:
            if report:
                report(int(self.n), int(self.total or 0))

    bar = ReportingBar if report else None
    return Path(hf_hub_download(name, filename, revision=revision, token=False, tqdm_class=bar))


def is_reachable() -> bool:
    """Whether anything answers at the hub's address."""
    _quieten()
    from huggingface_hub import constants, get_session

    with suppress(Exception):  # which errors it raises depends on the HTTP library beneath
        get_session().head(constants.ENDPOINT, timeout=SECONDS_FOR_AN_ANSWER)
        return True
    return False


def _snapshot(name: str, revision: str | None, patterns: list[str]) -> Path:
    _quieten()
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=patterns))
    except Exception as error:  # which errors it raises depends on the HTTP library beneath
        raise InputError(
            f"The encoder {name} could not be downloaded from Hugging Face ({type(error).__name__}). Check its name, "
            "its revision and your connection. If you meant a folder, start its name with `./`."
        ) from error
