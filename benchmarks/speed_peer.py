"""The reading step as a user would assemble it: pymupdf4llm, then fastembed's MiniLM over 180-word chunks.

Usage: PEER_PYTHON benchmarks/speed_peer.py PAPERS MODEL_DIR WEIGHTS

speed.py runs this. WEIGHTS is onnx/model.onnx, of the size that fastembed ships, or onnx/model_quantized.onnx.
"""

import sys
from pathlib import Path

import pymupdf4llm
from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType

MODEL = "Xenova/all-MiniLM-L6-v2"
CHUNK_WORDS = 180

papers, model_dir, weights = sys.argv[1:]
chunks = []
for path in sorted(Path(papers).glob("*.pdf")):
    words = pymupdf4llm.to_markdown(str(path)).split()
    chunks += [" ".join(words[start : start + CHUNK_WORDS]) for start in range(0, len(words), CHUNK_WORDS)]
TextEmbedding.add_custom_model(
    MODEL, PoolingType.MEAN, normalization=True, sources=ModelSource(hf=MODEL), dim=384, model_file=weights
)
vectors = list(TextEmbedding(MODEL, str(Path(model_dir) / Path(weights).stem)).embed(chunks))
print(f"{len(vectors)} chunks")
