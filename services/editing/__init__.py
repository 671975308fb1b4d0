"""What the user changes at the outline gate."""
