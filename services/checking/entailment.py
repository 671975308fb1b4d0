"""The local entailment model: fetched once, then run in numpy, so that it needs no torch. Call it in a worker."""

import importlib.util
import logging
import os
import re
import shutil
import warnings
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from ..errors import LitdeckError
from ..text import one_line

MODEL = "cross-encoder/nli-MiniLM2-L6-H768"
WINDOW = 512  # tokens of evidence and claim together, with MARKERS
MARKERS = 4

_FILES = ["tokenizer.json", "model.safetensors"]
_LAYERS, _HEADS, _FIRST_POSITION, _EPSILON = 6, 12, 2, 1e-5  # a small RoBERTa
_PROBE_SECONDS = 5
_LONGEST_CAUSE = 160

Matrix = NDArray[np.float32]


class JudgeUnavailable(LitdeckError):
    """The local judge cannot be had or run."""


class Odds(NamedTuple):
    contradiction: float
    entailment: float
    neutral: float


def files_in(model_dir: Path) -> Path:
    """The folder appears only once it is complete."""
    return model_dir / re.sub(r"[^\w-]", "_", MODEL.lower())


@cache
def load(model_dir: Path) -> "Encoder":
    if not importlib.util.find_spec("safetensors"):
        raise JudgeUnavailable("The local judge is not installed. Install litdeck[judge], or unset LITDECK_JUDGE.")
    files = files_in(model_dir)
    try:
        if not files.is_dir():
            model_dir.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{files}.lock"):
                if not files.is_dir():
                    _download(files)
    except Exception as error:  # the hub's client, its HTTP library and the disk each have errors of their own
        cause = re.sub(r"\w+://\S+", "the model hub", one_line(str(error)))  # an address may be signed
        cause = cause[:_LONGEST_CAUSE].rstrip(". ") or type(error).__name__
        raise JudgeUnavailable(
            f"The local judge {MODEL} could not be downloaded ({cause}). Try again online, or unset LITDECK_JUDGE."
        ) from error
    try:
        return Encoder(files)
    except Exception as error:  # safetensors and tokenizers raise bare exceptions
        raise JudgeUnavailable(
            f"The local judge in {files} is damaged; delete that folder to download it again."
        ) from error


def _download(target: Path) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import model_info, snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    scratch = target.with_name(f"{target.name}.part")  # kept after a failure, so that the next try goes on from it
    with warnings.catch_warnings(action="ignore"):
        disable_progress_bars()
        model_info(MODEL, timeout=_PROBE_SECONDS)
        snapshot_download(MODEL, allow_patterns=_FILES, local_dir=scratch, etag_timeout=_PROBE_SECONDS)
    for name in _FILES:
        if not (scratch / name).is_file():
            raise FileNotFoundError(f"{name} did not arrive")
    shutil.move(scratch, target)


class Encoder:
    def __init__(self, files: Path) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(files / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # a paper's "</s>" is text
        weights = load_file(files / "model.safetensors")
        self._weights: dict[str, Matrix] = {name.removeprefix("roberta."): part for name, part in weights.items()}

    def length(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def odds(self, evidence: str, claim: str) -> Odds:
        """The two must fit the WINDOW."""
        ids = self._tokenizer.encode(evidence, claim).ids
        states = (
            self._weights["embeddings.word_embeddings.weight"][ids]
            + self._weights["embeddings.position_embeddings.weight"][_FIRST_POSITION : _FIRST_POSITION + len(ids)]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._normed(states, "embeddings")
        for layer in range(_LAYERS):
            asking = states[:1] if layer == _LAYERS - 1 else states  # the classifier reads the first token alone
            states = self._layer(asking, states, f"encoder.layer.{layer}")
        scores = self._dense(np.tanh(self._dense(states, "classifier.dense")), "classifier.out_proj")
        return Odds(*map(float, _softmax(scores)[0]))

    def _layer(self, asking: Matrix, states: Matrix, name: str) -> Matrix:
        from scipy.special import ndtr

        query, key, value = (
            self._dense(rows, f"{name}.attention.self.{part}").reshape(len(rows), _HEADS, -1).transpose(1, 0, 2)
            for rows, part in ((asking, "query"), (states, "key"), (states, "value"))
        )
        attention = _softmax(query @ key.transpose(0, 2, 1) / query.shape[-1] ** 0.5)
        mixed = (attention @ value).transpose(1, 0, 2).reshape(asking.shape)
        mixed = self._normed(asking + self._dense(mixed, f"{name}.attention.output.dense"), f"{name}.attention.output")
        wide = self._dense(mixed, f"{name}.intermediate.dense")
        return self._normed(mixed + self._dense(wide * ndtr(wide), f"{name}.output.dense"), f"{name}.output")

    def _dense(self, rows: Matrix, name: str) -> Matrix:
        return rows @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normed(self, rows: Matrix, name: str) -> Matrix:
        scaled: Matrix = (rows - rows.mean(-1, keepdims=True)) / np.sqrt(rows.var(-1, keepdims=True) + _EPSILON)
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _softmax(scores: Matrix) -> Matrix:
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Matrix = raised / raised.sum(-1, keepdims=True)
    return shares
