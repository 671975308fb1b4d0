"""Small BERT classifiers run with numpy, since the default install has no PyTorch."""

import json
import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

WEIGHTS = "model.safetensors"
_MOST_TOKENS = 160


class Layers:
    """The layers that BERT and RoBERTa have in common. They differ in where positions start, and in their heads."""

    def __init__(self, weights: dict[str, Matrix], layers: int, heads: int, epsilon: float) -> None:
        self._weights, self._layers, self._heads, self._epsilon = weights, layers, heads, epsilon

    def _first_states(self, texts: Sequence[Matrix], gelu: Callable[[Matrix], Matrix]) -> Matrix:
        """A row for each text's first token. The texts lie end to end in one matrix, so no work goes into padding."""
        cuts = np.cumsum([len(text) for text in texts])[:-1]
        state = self._normalised("embeddings", np.concatenate(texts))
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            parts = (
                np.split(self._dense(f"{layer}.attention.self.{n}", state), cuts) for n in ("query", "key", "value")
            )
            mixed = np.concatenate([self._attended(*pair) for pair in zip(*parts, strict=True)])
            if number == self._layers - 1:  # only each text's first token is read from here on
                state, mixed = state[[0, *cuts]], mixed[[0, *cuts]]
            state = self._joined(f"{layer}.attention.output", mixed, state)
            state = self._joined(f"{layer}.output", gelu(self._dense(f"{layer}.intermediate.dense", state)), state)
        return state

    def _embedded(self, tokens: list[int], sides: list[int], first_place: int = 0) -> Matrix:
        word, side, place = (
            self._weights[f"embeddings.{n}_embeddings.weight"] for n in ("word", "token_type", "position")
        )
        return word[tokens] + side[sides] + place[first_place : first_place + len(tokens)]

    def _attended(self, *projections: Matrix) -> Matrix:
        query, key, value = (part.reshape(len(part), self._heads, -1).swapaxes(0, 1) for part in projections)
        weights = (query / math.sqrt(query.shape[-1])) @ key.swapaxes(1, 2)
        weights -= weights.max(axis=-1, keepdims=True)
        np.exp(weights, out=weights)
        mixed: Matrix = weights @ value / weights.sum(axis=-1, keepdims=True)
        return mixed.swapaxes(0, 1).reshape(projections[0].shape)

    def _joined(self, name: str, update: Matrix, state: Matrix) -> Matrix:
        return self._normalised(name, state + self._dense(f"{name}.dense", update))

    def _dense(self, name: str, state: Matrix) -> Matrix:
        result = state @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _normalised(self, name: str, state: Matrix) -> Matrix:
        state -= state.mean(axis=-1, keepdims=True)
        state /= np.sqrt((state * state).mean(axis=-1, keepdims=True) + self._epsilon)
        state *= self._weights[f"{name}.LayerNorm.weight"]
        state += self._weights[f"{name}.LayerNorm.bias"]
        return state


class PairScorer(Layers):
    """Gives a pair of texts the model's one logit."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        config = json.loads((folder / "config.json").read_bytes())
        shape = config["num_hidden_layers"], config["num_attention_heads"], config["layer_norm_eps"]
        super().__init__(_mapped(folder / WEIGHTS), *shape)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)

    def scores(self, first: str, seconds: Sequence[str]) -> list[float]:
        if not seconds:
            return []
        pairs = [self._tokenizer.encode(first, second) for second in seconds]
        state = self._first_states([self._embedded(pair.ids, pair.type_ids) for pair in pairs], _gelu)
        return [float(logit) for logit in self._dense("classifier", np.tanh(self._dense("pooler.dense", state)))[:, 0]]


def _gelu(state: Matrix) -> Matrix:
    """The usual tanh form, worked in place a few rows at a time, which keeps it in the processor's cache."""
    for rows in np.array_split(state, len(state) // 32 + 1):
        gate = rows * rows
        gate *= 0.0356774
        gate += 0.7978846
        gate *= rows
        np.tanh(gate, out=gate)
        gate += 1
        rows *= gate
        rows *= 0.5
    return state


def _mapped(path: Path) -> dict[str, Matrix]:
    """A safetensors file is its header's length, a JSON header and the arrays. Mapped, the workers share one copy."""
    raw = np.asarray(np.memmap(path, mode="r"))
    start = 8 + int.from_bytes(raw[:8].tobytes(), "little")
    weights = {}
    for name, entry in json.loads(raw[8:start].tobytes()).items():
        if entry.get("dtype") == "F32":
            first, last = entry["data_offsets"]
            array = raw[start + first : start + last].view("<f4").reshape(entry["shape"])
            weights[name.removeprefix("bert.")] = np.require(array, requirements="A")
    return weights
