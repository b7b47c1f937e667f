"""Flask's `request` without its proxy, for the code that every request runs."""

from collections.abc import Callable

from flask import Request, request

this_request: Callable[[], Request] = request._get_current_object  # type: ignore[attr-defined]
"""Flask's docs give this name. Through the proxy, each attribute costs four calls."""
