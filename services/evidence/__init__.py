"""Sentences, chunks, vectors and passage search."""
