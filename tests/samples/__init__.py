"""Invented papers: their content, and the code that typesets them as PDFs."""
