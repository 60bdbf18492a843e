"""The client's side of a cluster run: it sends out names and ranges, and gets back counts."""

import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import distributed

from rubricate.cluster.partitions import Partition, partition
from rubricate.cluster.storage import Location
from rubricate.cluster.work import Job, ModelPlugin, assess_partition, join, remove_if_unused
from rubricate.errors import InputError
from rubricate.files import AnyPath
from rubricate.formats.sources import Sources
from rubricate.model import Model
from rubricate.model.claims import is_checking
from rubricate.runs.checkpoint import RESUME_FOLDER, fingerprint
from rubricate.runs.parts import SINKS, Tally
from rubricate.runtime import Progress, silent

PARTITION_BYTES = 1_000_000
Client = Any  # distributed.Client, whose methods have no types


def connect(address: str) -> Client:
    try:
        return distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({error}). Give the address that `dask scheduler` prints."
        ) from error


def assess(
    client: Client,
    sources: Sources,
    model: Model,
    output: AnyPath,
    *,
    id_column: str | None = None,
    text_column: str | None = None,
    encoder: str | None = None,
    partition_bytes: int = PARTITION_BYTES,
    progress: Progress = silent,
) -> Tally:
    """Assess tables of essays into one JSON Lines or Parquet file. Every worker must reach these fsspec paths.

    `encoder` names the model's encoder on the workers, where `load` needs that. The same call resumes a stopped run.
    """
    urls = [os.fspath(url) for url in ([sources] if isinstance(sources, str | os.PathLike) else sources)]
    inputs, target = [Location.of(url) for url in urls], Location.of(os.fspath(output))
    if model.second:
        raise InputError("A cluster cannot ask a second reader. Give it model.with_reader(None).")
    if target.suffix not in SINKS:
        raise InputError(f"A cluster cannot write {output}. End it in .jsonl or .parquet.")
    if any(source == target or (source.local and source.local == target.local) for source in inputs):
        raise InputError(f"{output} is one of the inputs, and would be lost. Give the output another name.")
    archive, folder = _archive(model), target.parent / RESUME_FOLDER.format(target.name)
    checking = is_checking(model.stages)
    with _sent(client, ModelPlugin(archive, encoder, checking)) as plugin:
        partitions = _plan(client, urls, inputs, partition_bytes)
        settings = fingerprint(archive, checking, id_column, text_column)
        names = [fingerprint(settings, own) for own in partitions]
        client.submit(folder.make_private, pure=False).result()
        job = Job(plugin, folder, id_column, text_column, target.suffix)
        futures = client.map(assess_partition, partitions, names, job=job, pure=False)
        try:
            tally = _follow(client, futures, progress)
        except InputError:
            client.submit(remove_if_unused, folder, pure=False).result()
            raise
        if tally.essays:
            client.submit(join, names, target, folder, pure=False).result()
        client.submit(folder.remove, pure=False).result()
    if not tally.essays:
        raise InputError(f"There are no essays in {', '.join(urls)}. Check the file.")
    return tally


def _archive(model: Model) -> bytes:
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.rubricate")
        model.save(path)
        return path.read_bytes()


@contextmanager
def _sent(client: Client, plugin: ModelPlugin) -> Iterator[str]:
    name = f"rubricate-{secrets.token_hex(8)}"
    try:
        client.register_plugin(plugin, name=name)
        yield name
    except (distributed.KilledWorker, distributed.CancelledError, OSError) as error:
        raise InputError(
            f"The cluster did not finish ({error}). See its logs, then run the same command again to resume."
        ) from error
    finally:
        with suppress(Exception):  # the scheduler may be gone, and that must not hide the reason
            client.unregister_worker_plugin(name)


def _plan(client: Client, urls: Sequence[str], inputs: Sequence[Location], most_bytes: int) -> list[Partition]:
    """Lines are counted first, because an essay with no id is named after its line."""

    def each(task: Callable[..., Any], *arguments: Iterable[Any], **options: Any) -> Any:
        return client.gather(client.map(task, *map(list, arguments), pure=False, **options))

    files = each(partition, map(Path, urls), inputs, most_bytes=most_bytes)
    counts = iter(each(_lines, (own for file in files for own in file)))
    return [
        own.after(before)
        for file in files
        for own, before in zip(file, accumulate([next(counts) for _ in file], initial=0), strict=False)
    ]


def _lines(partition: Partition) -> int:
    return partition.lines()


def _follow(client: Client, futures: Sequence[Any], progress: Progress) -> Tally:
    tallies: dict[str, Tally] = {}
    try:
        for future in distributed.as_completed(futures, loop=client.loop):
            tallies[future.key] = future.result()
            progress("Assessing partitions", len(tallies), len(futures))
    finally:
        client.cancel(futures)  # or Dask would run the tasks of a lost worker again, while the folder is being removed
    total = Tally()
    for future in futures:
        total.add(tallies[future.key])
    return total
