"""What a worker does: assess a partition into files of its own, and at the end join them."""

import json
import shutil
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import WorkerPlugin, get_worker
from threadpoolctl import threadpool_limits

from rubricate import runtime
from rubricate.claims.entailment import SETTING
from rubricate.cluster.partitions import Partition
from rubricate.cluster.storage import Location
from rubricate.encoders.encoder import NONE
from rubricate.errors import InputError
from rubricate.formats.rows import Columns
from rubricate.model import Model, load
from rubricate.model.claims import is_checking
from rubricate.runs.parts import PARQUET, Tally, assess_batch, open_sink

_LOADING = threading.Lock()


class ModelPlugin(WorkerPlugin):
    """The scheduler hands it to each worker once, and to those that join or restart later."""

    def __init__(self, archive: bytes, encoder: str | None, checking: bool) -> None:
        self._archive, self._encoder, self._checking = archive, encoder, checking
        self._model: Model | None = None

    def model(self) -> Model:
        """Loaded by the first task, since `setup` would hold up the worker's heartbeat."""
        with _LOADING:
            if self._model is None:
                _limit_threads()
                with TemporaryDirectory() as folder:
                    path = Path(folder, "model.rubricate")
                    path.write_bytes(self._archive)
                    try:
                        self._model = self._load(path)
                    except InputError as error:
                        raise error.at(f"The worker at {get_worker().address}") from error
            return self._model

    def _load(self, path: Path) -> Model:
        model = load(path, encoder=self._encoder)
        if is_checking(model.stages) != self._checking:
            where = "there, but not on the client" if self._checking else "on the client, but not there"
            raise InputError(
                f"{SETTING}={NONE} is set {where}, so their scores would differ. Set it for the client and every "
                "worker, or for none of them, and run the same command again."
            )
        return model


def _limit_threads() -> None:
    """Dask runs a task on each core, so a task takes one thread, in BLAS and in the network."""
    threadpool_limits(1)
    runtime.core_limit = 1


@dataclass(frozen=True)
class Job:
    """`folder` holds each finished partition: its results and, written last, its tally."""

    plugin: str
    folder: Location
    id_column: str | None
    text_column: str | None
    suffix: str


def assess_partition(partition: Partition, name: str, job: Job) -> Tally:
    receipt = job.folder / f"{name}.tally"
    if receipt.fs.exists(receipt.path):
        with receipt.reading() as file:
            tally = Tally(**json.load(file))
        tally.resumed = tally.essays
        return tally
    plugin = get_worker().plugins[job.plugin]
    assert isinstance(plugin, ModelPlugin)
    model, tally = plugin.model(), Tally()
    columns = Columns(model.rubric, id_column=job.id_column, text_column=job.text_column)
    with (job.folder / (name + job.suffix)).replacing(job.folder) as file, open_sink(file, job.suffix) as sink:
        for batch in model.batches(map(columns.essay, partition.rows(columns))):
            part = assess_batch(model, batch)
            tally.add(part.tally)
            sink.write(part.lines)
    with receipt.replacing(job.folder) as file:
        file.write(json.dumps(asdict(tally)).encode())
    return tally


def join(names: Sequence[str], output: Location, folder: Location) -> None:
    pieces = (folder / (name + output.suffix) for name in names)
    with output.replacing(folder) as file, ExitStack() as stack:
        parquet = None
        if output.suffix == PARQUET:
            from rubricate.formats.parquet import ParquetWriter

            parquet = stack.enter_context(ParquetWriter(file))
        for piece in pieces:
            with piece.reading() as finished:
                parquet.append(finished) if parquet else shutil.copyfileobj(finished, file, 2**22)


def remove_if_unused(folder: Location) -> None:
    if not any(path.endswith(".tally") for path in folder.fs.ls(folder.path, detail=False)):
        folder.remove()
