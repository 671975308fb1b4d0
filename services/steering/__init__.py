"""What the user changes at the papers and findings gates, and taking more papers into a run."""
