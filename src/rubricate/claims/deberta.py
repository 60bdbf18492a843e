"""DeBERTa-v3 as a classifier of one pair of texts (He et al. 2021, section 3.1)."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from rubricate.numeric import Floats

if TYPE_CHECKING:
    from rubricate.encoders.graph import GraphBuilder

LAYERS, HEADS, HEAD_WIDTH, EPSILON = 12, 6, 64, 1e-7


def build_graph(weights: Path, reach: int) -> bytes:
    """It gives the logits for up to `reach` tokens. Past 128, the published model would put distances in buckets."""
    from rubricate.encoders.graph import FLOAT, INTEGER, GraphBuilder  # slow to import, and needed only once

    graph = GraphBuilder(weights, EPSILON)
    table = graph.tensor("encoder.rel_embeddings.weight")
    table = table[len(table) // 2 - reach : len(table) // 2 + reach]
    gain, bias = graph.weights("encoder.LayerNorm")
    table = gain * (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + EPSILON) + bias
    rows = graph.normalized("embeddings", "embeddings.LayerNorm")
    for n in range(LAYERS):
        layer = f"encoder.layer.{n}"
        attended = _attention(graph, rows, table, f"{layer}.attention.self")
        if n == LAYERS - 1:  # only the first token is read from here on
            rows, attended = graph.op("Gather", rows, [0]), graph.op("Gather", attended, [0])
        rows = graph.added(rows, attended, f"{layer}.attention.output.dense", f"{layer}.attention.output.LayerNorm")
        widened = graph.op("Gelu", graph.linear(rows, f"{layer}.intermediate.dense"))
        rows = graph.added(rows, widened, f"{layer}.output.dense", f"{layer}.output.LayerNorm")
    logits = graph.linear(graph.op("Gelu", graph.linear(rows, "pooler.dense")), "classifier")
    return graph.serialized({"embeddings": FLOAT, "first": INTEGER, "last": INTEGER, "places": INTEGER}, logits)


def inputs(embeddings: Floats, reach: int) -> dict[str, Any]:
    """n tokens lie at 2n - 1 distances, which are the table's from `first` to `last`. `places` has each pair's."""
    count = len(embeddings)
    places = np.tile(np.subtract.outer(np.arange(count), np.arange(count)) + count - 1, (HEADS, 1, 1))
    return {"embeddings": embeddings, "first": [reach + 1 - count], "last": [reach + count], "places": places}


def _attention(graph: "GraphBuilder", rows: str, table: Floats, layer: str) -> str:
    """A token attends by content to content, by content to distance, and by distance to content."""

    def against_distances(content: str, part: str, places: str) -> str:
        weight, bias = graph.weights(f"{layer}.{part}_proj")
        projected = (table @ weight.T + bias).reshape(-1, HEADS, HEAD_WIDTH).transpose(1, 2, 0)
        near = graph.op("Slice", np.ascontiguousarray(projected), "first", "last", [2])
        return graph.op("GatherElements", graph.op("MatMul", content, near), places, axis=2)

    def transposed(matrices: str) -> str:
        return graph.op("Transpose", matrices, perm=[0, 2, 1])

    query, key, value = graph.by_head(
        rows, [f"{layer}.{own}_proj" for own in ("query", "key", "value")], HEADS, HEAD_WIDTH
    )
    scores = graph.op(
        "Sum",
        graph.op("MatMul", query, transposed(key)),
        against_distances(query, "key", "places"),
        transposed(against_distances(key, "query", transposed("places"))),
    )
    return graph.attended(graph.op("Mul", scores, np.float32((3 * HEAD_WIDTH) ** -0.5)), value, HEADS * HEAD_WIDTH)
