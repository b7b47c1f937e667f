"""Matches as the service hosts them: seats, tokens, clocks and the one write path."""
