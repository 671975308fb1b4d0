"""litdeck: a research question in, a checked literature review and a slide deck out."""
