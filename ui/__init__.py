"""The ways a person reaches litdeck."""
