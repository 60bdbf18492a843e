"""The `rubricate` program: the command line, in a process of its own that it may tune."""

import gc
import io
import os
import sys

from rubricate.cli import main
from rubricate.systems import WINDOWS, expand_wildcards


def run() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the cores go to the encoder, and idle BLAS threads spin
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package
    gc.set_threshold(100_000)  # imports and results make many objects and few cycles
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows, a file or pipe would get a code page that lacks names
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        main(expand_wildcards(sys.argv[1:]) if WINDOWS else None, prog_name="rubricate")
    finally:
        gc.freeze()  # spares the interpreter a last search for cycles


if __name__ == "__main__":
    run()
