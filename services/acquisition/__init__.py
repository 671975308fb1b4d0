"""Fetching full texts."""
