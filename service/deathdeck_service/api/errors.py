"""Writes every error, whatever raised it, as RFC 9457 problem+json."""

from http import HTTPStatus

import orjson
from flask import Response, g, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from deathdeck import IllegalMove, InvalidInput
from deathdeck_service.api import context
from deathdeck_service.api.services import services
from deathdeck_service.language import translate
from deathdeck_service.logs import logger
from deathdeck_service.models.codec import Damaged
from deathdeck_service.problems import IN_UTF_8, PROBLEM_JSON, Invalid, Problem, problem_document
from deathdeck_service.store import keyspace
from deathdeck_service.store.errors import (
    REDIS_ERRORS,
    SETUP_ERRORS,
    Unconfirmed,
    diagnosis,
    is_full,
    warn_of,
)


def handle_error(error: Exception) -> Response:
    problem = _as_problem(error)
    if problem.code in ("unauthorized", "not_found") and request.method == "DELETE":
        problem = _after_replication(problem)
    language = context.language()
    detail = translate(problem.detail, language)
    document = problem_document(problem.status, problem.code, detail) | problem.members
    if isinstance(problem, Invalid):
        faults = [{"pointer": at, "detail": translate(why, language)} for at, why in problem.faults]
        document |= {"detail": f"{faults[0]['pointer'] or 'The body'}: {detail}", "errors": faults}
    response = Response(
        orjson.dumps(document), problem.status, content_type=PROBLEM_JSON + IN_UTF_8
    )
    response.headers["Content-Language"] = "en" if detail == problem.detail else language
    if problem.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        response.headers["Retry-After"] = str(problem.retry_after)
    elif problem.status == HTTPStatus.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = 'Bearer realm="deathdeck"'
    elif isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(sorted(error.valid_methods or ()))
    g.code = problem.code
    return response


def _after_replication(gone: Problem) -> Problem:
    """Waits for the replicas, since a client takes this refusal to mean that its DELETE worked."""
    try:
        for subject in filter(None, (g.get("match_id"), g.get("player_id"))):
            services().store.connection.confirm(keyspace.due(subject[0]))
    except REDIS_ERRORS as error:
        return _as_problem(error)
    return gone


def _as_problem(error: Exception) -> Problem:
    if isinstance(error, Problem):
        return error
    if isinstance(error, IllegalMove):
        return Problem("illegal_move", error.detail, reason=error.reason, rule=error.rule)
    if isinstance(error, InvalidInput):
        return Invalid([(error.pointer, error.detail)])
    if isinstance(error, MethodNotAllowed):
        return Problem("method_not_allowed", "This path does not take that method.")
    if isinstance(error, HTTPException) and error.code == HTTPStatus.NOT_FOUND:
        return Problem("not_found", "There is nothing at this path. /docs lists the routes.")
    if isinstance(error, HTTPException) and (error.code or 500) < 500:
        return Problem("bad_request", "The request could not be understood.")
    fields = {"request_id": g.get("request_id"), "match_id": g.get("match_id")}
    if isinstance(error, REDIS_ERRORS):
        warn_of("Redis failed", error, **fields)
        if is_full(error):
            return Problem("unavailable", "The store is full. Nothing was changed.", retry_after=5)
        if isinstance(error, SETUP_ERRORS):
            return Problem("unavailable", str(diagnosis(error)), retry_after=5)
        if not isinstance(error, Unconfirmed):
            services().store.connection.breaker.trip(error)
        cause = diagnosis(error) or "The store did not answer."
        return Problem(
            "unavailable", f"{cause} Send the request again, with the same Idempotency-Key."
        )
    if isinstance(error, Damaged):
        logger.error("stored data is damaged", exc_info=error, extra={"fields": fields})
        return Problem("internal_error", "What is stored is damaged. A host can delete its match.")
    logger.error("a request failed", exc_info=error, extra={"fields": fields})
    return Problem("internal_error", "The server failed. Its log has this X-Request-ID.")
