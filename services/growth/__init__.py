"""Adding to a finished review, and keeping it current."""
