"""How `medium` and `hard` play Death Joker and Triple Death."""
