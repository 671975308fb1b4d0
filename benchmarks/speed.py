"""Time a whole review of ten real PDFs beside the reading step as a user would assemble it.

Usage: python benchmarks/speed.py [--peer PYTHON] [--papers FOLDER] [--question TEXT] [--rounds N]

pymupdf4llm is AGPL, so it is a peer and no dependency: PYTHON is that of an environment with it and fastembed.
Models are downloaded beforehand, for both. Each round runs the peer, litdeck with empty caches, and litdeck again.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

from watching import watch

from litdeck.config import Settings
from litdeck.services.evidence.embedding import EmbeddingModel, prepare

LITDECK = Path(sys.executable).with_name("litdeck")
WEIGHTS = {"peer": "onnx/model.onnx", "peer, quantised": "onnx/model_quantized.onnx"}


def checked(command, env=None):
    watched = watch(command, env)
    if watched.code:
        sys.exit(f"{command[0]} failed:\n{watched.errors}")
    return watched


def peer(options, papers, weights):
    script = Path(__file__).with_name("speed_peer.py")
    return checked([options.peer, script, papers, Settings().model_dir / "speed_peer", weights])


def one_round(options):
    runs = {name: peer(options, options.papers, weights) for name, weights in WEIGHTS.items() if options.peer}
    with tempfile.TemporaryDirectory() as scratch:
        command = [LITDECK, "review", options.question, "--papers", options.papers, "--offline", "--yes", "--json"]
        stages = {}
        for name in ("empty caches", "warm caches"):
            env = {"LITDECK_CACHE_DIR": f"{scratch}/cache", "LITDECK_MODEL": ""}
            runs[name] = checked([*command, "--out", scratch], env)
            stages[name] = runs[name].stages()
        if len(list(Path(scratch).glob("*/final.pdf"))) != len(stages):
            sys.exit("A run made no PDF, so its time does not count. Install LibreOffice.")
    return runs, stages


def show_runs(rounds):
    seconds = {name: [runs[name].seconds for runs in rounds] for name in rounds[0]}
    print("| | Seconds (range) | Of the peer's | CPU seconds | Peak MB |\n|---|---|---|---|---|")
    for name, times in seconds.items():
        share = f"{median(times) / median(seconds['peer']):.2f}" if "peer" in seconds else ""
        cpu, peak = median(runs[name].cpu_seconds for runs in rounds), max(runs[name].peak() for runs in rounds)
        spread = f"{min(times):.1f} to {max(times):.1f}"
        print(f"| {name} | {median(times):.1f} ({spread}) | {share} | {cpu:.0f} | {peak:,.0f} |")


def show_stages(rounds):
    print("\n| Stage | Empty caches: seconds | Peak MB | Warm caches: seconds | Peak MB |\n|---|---|---|---|---|")
    for stage in rounds[0]["empty caches"]:
        cells = []
        for name in rounds[0]:
            seconds, peaks = zip(*(stages[name][stage] for stages in rounds), strict=True)
            cells += [f"{median(seconds):.1f}", f"{max(peaks):,.0f}"]
        print(f"| {stage} | {' | '.join(cells)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer")
    parser.add_argument("--papers", default="../shared/data/papers/deep_rl")
    parser.add_argument("--question", default="How have deep RL algorithms been made more stable?")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    settings = Settings()
    prepare(EmbeddingModel(name=settings.embedding_model, folder=settings.model_dir))
    with tempfile.TemporaryDirectory() as no_papers:
        for weights in WEIGHTS.values() if options.peer else ():
            peer(options, no_papers, weights)
    runs, stages = zip(*(one_round(options) for _ in range(options.rounds)), strict=True)
    show_runs(runs)
    show_stages(stages)
    print(f"\nFirst progress line: {median(run['empty caches'].first_line for run in runs):.2f} s")
    print(f"--help: {median(checked([LITDECK, '--help']).seconds for _ in range(5)):.2f} s")


if __name__ == "__main__":
    main()
