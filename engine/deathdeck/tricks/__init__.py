"""Life after Death."""
