"""How many cores this process should keep busy."""

import os

limit: int | None = None  # set where something else shares the cores out, as on a cluster's worker


def cores() -> int:
    return limit or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
