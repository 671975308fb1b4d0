"""Deciding which papers bear on the question."""
