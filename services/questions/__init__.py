"""Understanding a question and turning it into queries."""
