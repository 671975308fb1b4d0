"""The invented sample papers behind `litdeck demo`."""
