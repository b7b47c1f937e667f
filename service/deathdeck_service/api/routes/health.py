"""What a load balancer and Prometheus ask."""

from flask import Response

from deathdeck_service.api.access import Access
from deathdeck_service.api.auth import requires
from deathdeck_service.api.blueprint import Blueprint, problems
from deathdeck_service.api.schemas.service import Health
from deathdeck_service.api.services import services
from deathdeck_service.problems import Problem

blp = Blueprint("health", __name__, description="For load balancers and monitoring.")


@blp.get("/healthz")
@requires(Access.PUBLIC)
@blp.response(200, Health)
def check_health() -> dict[str, str]:
    """See whether the process is alive

    This does not touch Redis.
    """
    return {"status": "ok"}


@blp.get("/readyz")
@requires(Access.PUBLIC)
@blp.response(200, Health)
@problems("unavailable")
def check_readiness() -> dict[str, str]:
    """See whether matches can be played

    The response is 503 while the server is stopping, and while Redis is out of reach, would lose
    data, lacks a right or cannot take a write for any cause but being full. `detail` names it.
    """
    if services().waiters.closing:
        raise Problem("unavailable", "This server is stopping.")
    services().store.check()
    services().migration.wait()
    return {"status": "ok"}


@blp.get("/metrics")
@requires(Access.METRICS)
@blp.response(200, {"type": "string"}, content_type="text/plain")
def get_metrics() -> Response:
    """Read the Prometheus metrics

    Where keys are required, send the operator's `--metrics-token` as a Bearer token.
    """
    content_type = "text/plain; version=0.0.4; charset=utf-8"
    return Response(services().metrics.render(), content_type=content_type)
