"""The review: its groups, its report and its JSON results."""
