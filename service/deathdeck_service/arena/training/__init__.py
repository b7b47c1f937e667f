"""Fits the networks of the `hard` bot by self-play. It needs the extra `fit`."""
