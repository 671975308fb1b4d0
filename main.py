"""Headless entry: `uv run main.py "QUESTION" [flags]` is `litdeck review`."""

import sys

if __name__ == "__main__":  # worker processes import this file too
    from litdeck.ui.cli import main

    main(["review", *sys.argv[1:]])
