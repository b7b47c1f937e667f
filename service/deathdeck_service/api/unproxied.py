"""Flask's globals without their proxies, for the code that every request runs.

Flask's docs give `_get_current_object`. Through a proxy, each attribute costs four calls.
"""

from collections.abc import Callable
from typing import Any

from flask import Flask, Request, current_app, g, request

this_request: Callable[[], Request] = request._get_current_object  # type: ignore[attr-defined]
this_app: Callable[[], Flask] = current_app._get_current_object  # type: ignore[attr-defined]
this_g: Callable[[], Any] = g._get_current_object
