"""Death Joker and Triple Death: one state class, two rule sets."""
