"""What long work needs from its caller: somewhere to report its progress, and a share of the cores."""

import os
import sys
from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # the stage's name, the steps done, the steps in all
DOWNLOADING = "Downloading"  # the first word of each stage whose steps are megabytes
ASKING = "Asking the second reader"  # the stage whose steps are requests
CAN_FORK = sys.platform == "linux"


def silent(stage: str, done: int, total: int) -> None:
    """Report to nobody."""


core_limit: int | None = None  # set where something else shares the cores out, as on a cluster's worker


def cores() -> int:
    return core_limit or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
