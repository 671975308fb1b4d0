"""Checking a claim against its quote and its page."""
