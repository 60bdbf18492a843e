"""The default encoder for every language but English: which files it is, and fetching them."""

from pathlib import Path

from rubricate.encoders.hub import fetch_files
from rubricate.encoders.recipe import QUANTIZED, TOKENIZER_FILE, WEIGHTS_FILE
from rubricate.runtime import Progress

NAME = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
DIGEST = f"{QUANTIZED}0046378d1defcfddc354ae721cf8e088dbda345a2e83343868cd4acf54841447"
FILES = (
    "config.json",
    "modules.json",
    "1_Pooling/config.json",
    "sentence_bert_config.json",
    TOKENIZER_FILE,
    WEIGHTS_FILE,
)
SIZE = "480 MB"


def fetch(progress: Progress) -> Path:
    otherwise = "add `--encoder FOLDER`. Or use `--encoder none`, which goes by spelling alone and is less accurate."
    return fetch_files(NAME, REVISION, FILES, "the multilingual encoder", SIZE, otherwise, progress)
