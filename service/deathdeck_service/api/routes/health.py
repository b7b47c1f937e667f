"""What a load balancer and Prometheus ask."""

from flask import Response
from flask_smorest import Blueprint  # type: ignore[import-untyped]

from deathdeck.reading import Json
from deathdeck_service.api.call import Call
from deathdeck_service.api.operation import Operation
from deathdeck_service.api.schemas.service import Health
from deathdeck_service.problems import Problem

blueprint = Blueprint("health", __name__, description="For load balancers and monitoring.")
_PLAIN_TEXT = {"text/plain": {"schema": {"type": "string"}}}


@Operation(blueprint, "GET", "/healthz", "checkHealth", "probe", Health)
def check_health(call: Call) -> Json:
    """See whether the process is alive

    This does not touch Redis.
    """
    return {"status": "ok"}


@Operation(blueprint, "GET", "/readyz", "checkReadiness", "probe", Health, errors=("unavailable",))
def check_readiness(call: Call) -> Json:
    """See whether matches can be played

    The answer is 503 while Redis is out of reach or the server is stopping.
    """
    if call.services.store.news.closing:
        raise Problem("unavailable", "This server is stopping.")
    call.services.store.ping()
    return {"status": "ok"}


@Operation(blueprint, "GET", "/metrics", "getMetrics", "probe", _PLAIN_TEXT)
def get_metrics(call: Call) -> Response:
    """Read the Prometheus metrics

    They hold no card, name or token, but a public proxy should still not pass this path on.
    """
    content_type = "text/plain; version=0.0.4; charset=utf-8"
    return Response(call.services.metrics.render(), content_type=content_type)
