"""A language model's account of what the papers say together, and the criticism that it must pass."""
