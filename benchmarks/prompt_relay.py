"""A loopback model server whose replies are files: `uv run benchmarks/prompt_relay.py DIR [-- COMMAND]`.

Each request is saved as DIR/prompts/<hash>.txt, and answered once DIR/replies/<hash>.txt holds something. A repeated
run replays. A command, such as `litdeck demo --model openai/relay`, is run with the settings that lead here.
With none, they are printed.
"""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from litdeck.services.files import write_atomically
from litdeck.tests.standins.model_server import ModelServer

POLL_SECONDS = 0.3


class Relay:
    def __init__(self, folder):
        self.prompts, self.replies = folder / "prompts", folder / "replies"
        self.replies.mkdir(parents=True, exist_ok=True)
        self.stopped = threading.Event()

    def __call__(self, request):
        prompt = "".join(f"=== {message['role']} ===\n{message['content']}\n\n" for message in request.messages)
        name = f"{hashlib.sha256(prompt.encode()).hexdigest()[:12]}.txt"
        write_atomically(self.prompts / name, prompt)  # the system message ends with the JSON schema
        reply, seen = self.replies / name, None
        if not reply.exists():
            print(f"waiting for {reply} ({request.schema})", file=sys.stderr, flush=True)
        while True:
            text = reply.read_text(encoding="utf-8-sig") if reply.exists() else ""
            if text.strip() and (is_json(text) or text == seen):  # so not half written
                return text
            seen = text
            if self.stopped.wait(POLL_SECONDS):
                return ""


def is_json(text):
    with suppress(ValueError):
        json.loads(text)
        return True
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("command", nargs="*")
    arguments = parser.parse_args()
    relay = Relay(arguments.folder)
    with ModelServer(relay, script_controls=True, one_at_a_time=False) as server:
        settings = {
            "LITDECK_MODEL_URL": server.url,
            "LITDECK_MODEL_KEY": "none",
            "LITDECK_MODEL_CONCURRENCY": "32",
            "LITDECK_MODEL_TIMEOUT": "7200",
        }
        try:
            if arguments.command:
                return subprocess.run(arguments.command, env=os.environ | settings, check=False).returncode
            print(*(f"{name}={value}" for name, value in settings.items()), flush=True)
            relay.stopped.wait()
        except KeyboardInterrupt:
            return 130
        finally:
            relay.stopped.set()


if __name__ == "__main__":
    sys.exit(main())
