"""BERT and its kin as sentence encoders (Devlin et al. 2019; MPNet's distances are from Song et al. 2020)."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from rubricate.encoders.graph import FLOAT, GraphBuilder
from rubricate.encoders.recipe import WEIGHTS_FILE, Recipe, read_modules, read_pooling, read_settings
from rubricate.errors import InputError
from rubricate.numeric import Floats

ACTIVATIONS = {"gelu": "Gelu", "relu": "Relu", "GELU": "Gelu", "ReLU": "Relu", "Tanh": "Tanh", "Identity": "Identity"}
POOLINGS = {"mean": "ReduceMean", "max": "ReduceMax", "cls": "Gather"}
FARTHEST = 128  # MPNet tells no greater distances apart


@dataclass(frozen=True, slots=True)
class Family:
    """What its checkpoints call the parts of a layer, and the row of the first token's position."""

    layers: str = "encoder.layer"
    projections: tuple[str, ...] = ("attention.self.query", "attention.self.key", "attention.self.value")
    attended: tuple[str, str] = ("attention.output.dense", "attention.output.LayerNorm")
    widened: str = "intermediate.dense"
    narrowed: tuple[str, str] = ("output.dense", "output.LayerNorm")
    first_position: int = 0


_ROBERTA = Family(first_position=2)
FAMILIES = {
    "bert": Family(),
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
    "camembert": _ROBERTA,
    "mpnet": replace(
        _ROBERTA,
        projections=("attention.attn.q", "attention.attn.k", "attention.attn.v"),
        attended=("attention.attn.o", "attention.LayerNorm"),
    ),
    "distilbert": Family(
        "transformer.layer",
        ("attention.q_lin", "attention.k_lin", "attention.v_lin"),
        ("attention.out_lin", "sa_layer_norm"),
        "ffn.lin1",
        ("ffn.lin2", "output_layer_norm"),
    ),
}


def build_graph(recipe: Recipe) -> bytes:
    """From the embeddings of one window's tokens to its pooled vector."""
    (_, transformer), *steps = read_modules(recipe.folder)
    config = read_settings(recipe.folder / transformer / "config.json")
    family = _known(FAMILIES, config.get("model_type"), "a network of the type")
    _known({"absolute": None}, config.get("position_embedding_type", "absolute"), "positions that are")
    activation = _known(ACTIVATIONS, config.get("hidden_act") or config["activation"], "the activation")
    graph = GraphBuilder(recipe.weights, config.get("layer_norm_eps", 1e-12), recipe.quantized)
    count = graph.op("Shape", "embeddings", end=1)
    positions = graph.tensor("embeddings.position_embeddings.weight")[family.first_position :][: recipe.limit]
    if config.get("type_vocab_size"):
        positions = positions + graph.tensor("embeddings.token_type_embeddings.weight")[0]
    rows = graph.op("Add", "embeddings", graph.op("Slice", positions, [0], count))
    rows = graph.normalized(rows, "embeddings.LayerNorm")
    heads, width = config.get("num_attention_heads") or config["n_heads"], positions.shape[1]
    bias = _distance_bias(graph, count, len(positions)) if config["model_type"] == "mpnet" else None
    for n in range(config.get("num_hidden_layers") or config["n_layers"]):
        layer = f"{family.layers}.{n}."
        query, key, value = graph.by_head(rows, [layer + own for own in family.projections], heads, width // heads)
        scores = graph.op("MatMul", query, graph.op("Transpose", key, perm=[0, 2, 1]))
        scores = graph.op("Mul", scores, np.float32((width // heads) ** -0.5))
        attended = graph.attended(graph.op("Add", scores, bias) if bias else scores, value, width)
        rows = graph.added(rows, attended, *(layer + own for own in family.attended))
        widened = graph.op(activation, graph.linear(rows, layer + family.widened))
        rows = graph.added(rows, widened, *(layer + own for own in family.narrowed))
    rows = graph.op(_known(POOLINGS, read_pooling(recipe.folder), "the pooling"), rows, [0])
    for kind, path in steps:
        rows = _known(_STEPS, kind, "a step of the kind")(graph, rows, recipe.folder / path)
    return graph.serialized({"embeddings": FLOAT}, rows)


def _distance_bias(graph: GraphBuilder, count: str, most: int) -> str:
    """Half the buckets look back and half ahead. Of each half, half are exact, and the rest grow geometrically."""
    table = graph.tensor("encoder.relative_attention_bias.weight")
    ahead, exact = np.arange(most) - np.arange(most)[:, None], len(table) // 4
    far = exact + (np.log2(np.maximum(abs(ahead), 1) / exact) / np.log2(FARTHEST / exact) * exact).astype(int)
    buckets = np.where(abs(ahead) < exact, abs(ahead), np.minimum(far, 2 * exact - 1)) + 2 * exact * (ahead > 0)
    used = graph.op("Slice", buckets.astype(np.int32), [0, 0], graph.op("Concat", count, count, axis=0))
    return graph.op("Gather", np.ascontiguousarray(table.T), used, axis=1)


def _dense(graph: GraphBuilder, row: str, folder: Path) -> str:
    from safetensors.numpy import load_file

    weights: dict[str, Floats] = {key: own.astype(np.float32) for key, own in load_file(folder / WEIGHTS_FILE).items()}
    name = read_settings(folder / "config.json")["activation_function"].rpartition(".")[2]
    product = graph.op("MatMul", row, weights["linear.weight"].T)
    summed = graph.op("Add", product, weights.get("linear.bias", np.float32(0)))
    return graph.op(_known(ACTIVATIONS, name, "the activation"), summed)


_STEPS = {
    "Pooling": lambda graph, row, folder: row,
    "Dense": _dense,
    "Normalize": lambda graph, row, folder: graph.op("LpNormalization", row),
}


def _known(table: dict[str, Any], name: str | None, what: str) -> Any:
    if name not in table:
        raise InputError(
            f"This encoder has {what} '{name}', which rubricate cannot run from safetensors. It runs "
            f"{', '.join(table)}. Choose another encoder, or a copy of this one in ONNX."
        )
    return table[name]
