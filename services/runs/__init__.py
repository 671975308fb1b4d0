"""The run folder: its files, its lock, its trace."""
