"""Processes: gunicorn, RQ workers, a private Redis, and the supervisor of them all."""
