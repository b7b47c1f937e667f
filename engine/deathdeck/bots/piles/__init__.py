"""How `hard` plays Death Joker and Triple Death."""
