"""Turning a file into a structured document."""
