"""Drawing claims from a paper."""
