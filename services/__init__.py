"""The work itself, in plain typed Python that knows nothing of agents or interfaces."""
