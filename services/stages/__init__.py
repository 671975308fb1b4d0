"""The steps of a run. Each reads the run folder, does its work and writes the result back."""
