"""Answering questions from papers, with quotes that stand on their pages."""
