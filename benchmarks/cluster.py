"""Speed and memory of a fast model on one and on two one-core workers, locally and on Dask. For Linux.

    python -m benchmarks.cluster CORPUS --essays 100000

CORPUS is a folder with rubric.json and essays.jsonl, whose rows have their scores as columns or under `scores`.
"""

import argparse
import json
import os
import random
import re
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import Client, LocalCluster

import rubricate
from rubricate import cluster
from rubricate.cluster.run import PARTITION_BYTES

TRAINED_ON, TINY_PARTITIONS = 300, 200
CORES = sorted(os.sched_getaffinity(0))


def write_essays(path, texts, count):
    """Each has the paragraphs and the number of sentences of a real essay, with sentences drawn from them all."""
    chance, seen = random.Random(0), set()
    shapes = [[re.split(r"(?<=[.!?]) +", line) for line in text.splitlines() if line.strip()] for text in texts]
    sentences = [sentence for shape in shapes for paragraph in shape for sentence in paragraph]
    with path.open("w") as file:
        while len(seen) < count:
            text = "\n\n".join(" ".join(chance.choices(sentences, k=len(own))) for own in chance.choice(shapes))
            if hash(text) not in seen:
                seen.add(hash(text))
                file.write(json.dumps({"id": f"e{len(seen)}", "text": text}) + "\n")


def command(*words, cores=CORES):
    """Seconds, and the megabytes of its largest process."""
    pinned = ["taskset", "-c", ",".join(map(str, cores)), sys.executable, "-m", "rubricate", *map(str, words)]
    start = time.perf_counter()
    process = subprocess.Popen(pinned, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(pinned)}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def timed(client, essays, model, output, **options):
    """Seconds in all, seconds of the final join, and seconds of CPU in the client and the scheduler."""
    start, cpu, marks = time.perf_counter(), time.process_time(), []
    cluster.assess(client, essays, model, output, progress=lambda *_: marks.append(time.perf_counter()), **options)
    end = time.perf_counter()
    return end - start, end - marks[-1], time.process_time() - cpu


def on_dask(workers, essays, few, model, output):
    """Starting the cluster and importing the program are left out. Sending and loading the model count."""
    private = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False}}
    with (
        LocalCluster(n_workers=workers, threads_per_worker=1, host="127.0.0.1", **private) as local,
        Client(local) as client,
    ):
        for core, pid in zip(CORES, client.run(os.getpid).values(), strict=False):
            subprocess.run(["taskset", "-apc", str(core), str(pid)], stdout=subprocess.DEVNULL, check=True)
        timed(client, few, model, output, partition_bytes=few.stat().st_size // 8)
        seconds, join, _ = timed(client, essays, model, output)
        peak = max(client.run(lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss).values()) / 1024
        if workers == 1:
            whole = timed(client, few, model, output, partition_bytes=few.stat().st_size)
            cut = timed(client, few, model, output, partition_bytes=few.stat().st_size // TINY_PARTITIONS)
            overhead, _, scheduler = (1000 * (a - b) / TINY_PARTITIONS for a, b in zip(cut, whole, strict=True))
            print(f"each partition: {overhead:.1f} ms of overhead; {scheduler:.1f} ms of scheduler and client CPU")
            print(f"final join: {join:.2f} s")
    return seconds, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--essays", type=int, default=4000)
    parser.add_argument("--format", choices=("jsonl", "parquet"), default="jsonl", help="of the results")
    parser.add_argument("--ways", nargs="+", choices=("local", "dask"), default=("local", "dask"))
    parser.add_argument("--workers", nargs="+", type=int, default=(1, 2))
    options = parser.parse_args()
    os.environ["RUBRICATE_CACHE"] = "off"
    with TemporaryDirectory() as folder:
        scored, essays, few = (Path(folder, f"{name}.jsonl") for name in ("scored", "essays", "few"))
        model, output = Path(folder, "model"), Path(folder, f"results.{options.format}")
        rows = [json.loads(line) for line in (options.corpus / "essays.jsonl").read_bytes().splitlines()]
        scored.write_text("".join(json.dumps(row | row.get("scores", {})) + "\n" for row in rows[:TRAINED_ON]))
        command("train", scored, "--rubric", options.corpus / "rubric.json", "--fast", "-o", model)
        texts = [row["text"] for row in rows]
        write_essays(essays, texts, options.essays)
        write_essays(few, texts, TINY_PARTITIONS)
        size = essays.stat().st_size
        print(f"{options.essays:,} essays, {size / 1e6:.1f} MB, {-(-size // PARTITION_BYTES)} partitions")
        runs = {
            "local": lambda n: command("assess", essays, "--model", model, "-o", output, cores=CORES[:n]),
            "dask": lambda n: on_dask(n, essays, few, rubricate.load(model), output),
        }
        for name in options.ways:
            measured = [runs[name](workers) for workers in options.workers]
            for workers, (seconds, peak) in zip(options.workers, measured, strict=True):
                speed = f"{options.essays / seconds:.0f} essays/s, {measured[0][0] / seconds:.2f} times the first"
                print(f"{name}, {workers} core: {seconds:.1f} s, {speed}, peak {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
