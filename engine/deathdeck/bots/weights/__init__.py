"""The networks that `python -m tests.bench.fit` writes."""
