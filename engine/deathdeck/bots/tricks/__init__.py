"""How `medium` and `hard` play Life after Death."""
