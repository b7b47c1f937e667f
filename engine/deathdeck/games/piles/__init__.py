"""The family of Death Joker and Triple Death: cards are shed on several piles."""
