"""How `hard` plays Life after Death."""
