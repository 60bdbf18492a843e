"""The `rubricate` program: the command line, in a process of its own that it may tune."""

import gc
import os

from rubricate.cli import main


def run() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the cores go to the encoder, and idle BLAS threads spin
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package
    gc.set_threshold(100_000)  # imports and results make many objects and few cycles
    try:
        main(prog_name="rubricate")
    finally:
        gc.freeze()  # spares the interpreter a last search for cycles


if __name__ == "__main__":
    run()
