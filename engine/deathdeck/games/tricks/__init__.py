"""The family of Life after Death: tricks are taken for their points."""
