"""The local embedding model: fetched once, then run on this machine alone."""

import logging
import os
import re
import shutil
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from ...config import DEFAULT_EMBEDDING_MODEL
from ..errors import LitdeckError
from ..text import one_line

if TYPE_CHECKING:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import DenseModelDescription

Vectors = NDArray[np.float32]

_PROBE_SECONDS = 5
_LONGEST_CAUSE = 160
_TOKENIZER_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"]


class EmbeddingUnavailable(LitdeckError):
    """The model cannot be had or run. The caller goes on with BM25 alone, and says so."""


class EmbeddingModel(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    folder: Path  # holds every model, each in a folder of its own

    @property
    def files(self) -> Path:
        return self.folder / re.sub(r"[^\w-]", "_", self.name.lower())


def is_downloaded(model: EmbeddingModel) -> bool:
    """The folder appears only once it is complete."""
    return (model.files / "tokenizer.json").is_file()


def prepare(model: EmbeddingModel) -> None:
    """Download the model unless it is there already. Blocks, so call it off the event loop."""
    if is_downloaded(model):
        return
    description = _describe(model.name)
    wanted = [description.model_file, *description.additional_files]
    fetch(model, str(description.sources.hf), wanted, "embedding model")


def fetch(model: EmbeddingModel, repository: str, weights: Sequence[str], role: str) -> None:
    """Download a tokenizer and `weights`, of which the first must arrive."""
    try:
        model.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{model.files}.lock"):
            if not is_downloaded(model):
                _download(repository, weights, model.files)
    except Exception as error:  # the hub's client, its HTTP library and the disk each have errors of their own
        raise EmbeddingUnavailable(f"The {role} {model.name} could not be downloaded ({_cause(error)}).") from error


def embed(model: EmbeddingModel, texts: Sequence[str]) -> Vectors:
    """One unit row per text, in order."""
    runner = _load(model)
    if not texts:
        return np.zeros((0, runner.embedding_size), dtype=np.float32)
    # A quantised model scales by the whole batch, so a text's vector would vary with its neighbours.
    # On one thread a batch is no faster either.
    vectors = np.array(list(runner.embed([one_line(text) for text in texts], batch_size=1)), dtype=np.float32)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return vectors


@cache
def _load(model: EmbeddingModel) -> "TextEmbedding":
    prepare(model)
    name = _describe(model.name).model
    import onnxruntime  # type: ignore[import-untyped]
    from fastembed import TextEmbedding

    onnxruntime.disable_telemetry_events()
    try:
        with warnings.catch_warnings(action="ignore"):
            # One thread, because the workers run side by side.
            return TextEmbedding(name, str(model.folder), threads=1, cuda=False, specific_model_path=str(model.files))
    except Exception as error:  # onnxruntime and tokenizers raise bare exceptions
        raise EmbeddingUnavailable(
            f"The embedding model in {model.files} is damaged; delete that folder to download it again."
        ) from error


def _describe(name: str) -> "DenseModelDescription":
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    _register_default()
    from fastembed import TextEmbedding

    for description in TextEmbedding._list_supported_models():
        if description.model.lower() == name.lower() and description.sources.hf:
            return description
    raise EmbeddingUnavailable(
        f"fastembed has no model named {one_line(name)!r}; set LITDECK_EMBEDDING_MODEL to one it lists, or unset it."
    )


@cache
def _register_default() -> None:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    if all(known.model != DEFAULT_EMBEDDING_MODEL for known in TextEmbedding._list_supported_models()):
        TextEmbedding.add_custom_model(
            model=DEFAULT_EMBEDDING_MODEL,
            pooling=PoolingType.MEAN,
            normalization=True,
            sources=ModelSource(hf=DEFAULT_EMBEDDING_MODEL),
            dim=384,
            model_file="onnx/model_quantized.onnx",
        )


def _download(repository: str, weights: Sequence[str], target: Path) -> None:
    """fastembed's own download sleeps and retries for most of a minute, so the hub is asked directly."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import model_info, snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    scratch = target.with_name(f"{target.name}.part")  # kept after a failure, so that the next try goes on from it
    with warnings.catch_warnings(action="ignore"):
        disable_progress_bars()
        model_info(repository, timeout=_PROBE_SECONDS)
        wanted = [*_TOKENIZER_FILES, *weights]
        snapshot_download(repository, allow_patterns=wanted, local_dir=scratch, etag_timeout=_PROBE_SECONDS)
    for name in ("tokenizer.json", weights[0]):
        if not (scratch / name).is_file():
            raise FileNotFoundError(f"{name} did not arrive")
    shutil.rmtree(target, ignore_errors=True)
    scratch.rename(target)


def _cause(error: Exception) -> str:
    """Without addresses, which may be signed."""
    message = re.sub(r"\w+://\S+", "the model hub", one_line(str(error)))
    return message[:_LONGEST_CAUSE].rstrip(". ") or type(error).__name__
