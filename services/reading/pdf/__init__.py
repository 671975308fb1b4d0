"""Reading a PDF's layout from its geometry and fonts."""
