"""What a finished review can tell: reading plans, traces of an idea and open problems."""
