"""The local entailment model: fetched once, then run in numpy, so that it needs no torch. Call it in a worker."""

import importlib.util
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import LitdeckError
from ..evidence.bert import WEIGHTS, Layers, Matrix
from ..evidence.embedding import EmbeddingModel, EmbeddingUnavailable, fetch

MODEL = "cross-encoder/nli-MiniLM2-L6-H768"
WINDOW = 512  # tokens of evidence and claim together, with MARKERS
MARKERS = 4

_LAYERS, _HEADS, _FIRST_POSITION, _EPSILON = 6, 12, 2, 1e-5  # a small RoBERTa


class JudgeUnavailable(LitdeckError):
    """The local judge cannot be had or run."""


class Odds(NamedTuple):
    contradiction: float
    entailment: float
    neutral: float


def files_in(model_dir: Path) -> Path:
    """The folder appears only once it is complete."""
    return EmbeddingModel(name=MODEL, folder=model_dir).files


@cache
def load(model_dir: Path) -> "Encoder":
    if not importlib.util.find_spec("safetensors"):
        raise JudgeUnavailable("The local judge is not installed. Install litdeck[judge], or unset LITDECK_JUDGE.")
    model, files = EmbeddingModel(name=MODEL, folder=model_dir), files_in(model_dir)
    try:
        if not files.is_dir():
            fetch(model, MODEL, [WEIGHTS], "local judge")
    except EmbeddingUnavailable as error:
        raise JudgeUnavailable(f"{error} Try again online, or unset LITDECK_JUDGE.") from error
    try:
        return Encoder(files)
    except Exception as error:  # safetensors and tokenizers raise bare exceptions
        raise JudgeUnavailable(
            f"The local judge in {files} is damaged; delete that folder to download it again."
        ) from error


class Encoder(Layers):
    def __init__(self, files: Path) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(files / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # a paper's "</s>" is text
        weights = {name.removeprefix("roberta."): part for name, part in load_file(files / WEIGHTS).items()}
        super().__init__(weights, _LAYERS, _HEADS, _EPSILON)

    def length(self, text: str) -> int:
        return len(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def odds(self, evidence: str, claim: str) -> Odds:
        """The two must fit the WINDOW."""
        ids = self._tokenizer.encode(evidence, claim).ids
        state = self._first_states([self._embedded(ids, [0] * len(ids), _FIRST_POSITION)], _exact_gelu)
        scores = self._dense("classifier.out_proj", np.tanh(self._dense("classifier.dense", state)))[0]
        raised = np.exp(scores - scores.max())
        return Odds(*map(float, raised / raised.sum()))


def _exact_gelu(state: Matrix) -> Matrix:
    from scipy.special import ndtr

    gated: Matrix = state * ndtr(state)
    return gated
