"""Declares a route once, for both the server and the contract."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Literal
from wsgiref.types import WSGIEnvironment

import orjson
from flask import Response, request
from flask_smorest import Blueprint  # type: ignore[import-untyped]
from marshmallow import Schema

from deathdeck.games import GAMES
from deathdeck.reading import Json
from deathdeck_service.api.bodies import load_query, read_body, read_query
from deathdeck_service.api.call import Call
from deathdeck_service.api.services import services
from deathdeck_service.language import choose_language
from deathdeck_service.matches import tokens
from deathdeck_service.matches.hosted import no_such_match
from deathdeck_service.problems import Problem

Handler = Callable[..., Json | Response | None]
_NOTHING = Schema()


@dataclass(frozen=True)
class Operation:
    """Decorates a handler, which gets a `Call` and the path's parameters other than the match id.

    The handler's docstring is the operation's summary and description.
    """

    blueprint: Blueprint
    method: str
    path: str
    id: str
    access: Literal["anyone", "key", "token", "token or ticket", "probe"]
    answer: type[Schema] | Json | None
    """A schema, or the `content` of an answer that is not JSON."""
    status: int = 200
    body: type[Schema] | None = None
    query: type[Schema] | None = None
    retries: bool = False
    """Whether it takes an `Idempotency-Key`."""
    errors: tuple[str, ...] = ()
    """Its codes, beyond those that follow from the fields above."""
    parameters: tuple[Json, ...] = ()

    @property
    def needs_body(self) -> bool:
        return self.body is not None and any(
            field.required for field in self.body().fields.values()
        )

    def __call__(self, handler: Handler) -> Handler:
        body = self.body() if self.body else _NOTHING
        query = self.query() if self.query else _NOTHING
        needs_body = self.needs_body

        @wraps(handler)
        def view(**path: Any) -> Response:
            environ = request.environ
            asked = read_query(environ) if environ.get("QUERY_STRING") else {}
            call = self._let_in(environ, asked, path)
            call.query = {} if self.access == "probe" else load_query(asked, query)
            if self.method == "POST":
                call.body = read_body(environ, body, needed=needs_body)
            return self._respond(call, handler(call, **path))

        OPERATIONS[self.id] = self
        view._apidoc = {"manual_doc": {"operationId": self.id}}  # type: ignore[attr-defined]
        self.blueprint.add_url_rule(self.path, view_func=view, methods=[self.method])
        return handler

    def _let_in(self, environ: WSGIEnvironment, asked: Json, path: Json) -> Call:
        environ["deathdeck.operation"] = self.id
        parts = services()
        language = choose_language(environ.get("HTTP_ACCEPT_LANGUAGE", "")[:200])
        call = Call(parts, environ, language, parts.gate.address(environ))
        if self.access == "probe":
            return call
        if self.access.startswith("token"):
            scheme, _, token = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
            if scheme.lower() == "bearer" and token.strip():
                call.token = token.strip()
                call.token_hash = tokens.digest(call.token)
        if self.access == "token or ticket":
            call.ticket = asked.pop("ticket", "")

        presented = environ.get("HTTP_X_API_KEY")
        try:
            call.key = (parts.gate.admit if self.access == "key" else parts.gate.recognise)(
                presented
            )
        finally:  # refused callers are counted too
            parts.limits.count_request(call.address, call.key, call.token_hash or None)
        environ["deathdeck.app"] = call.app

        if "game" in path and path["game"] not in GAMES:
            raise Problem("not_found", f"There is no such game. The games: {', '.join(GAMES)}.")
        if "match_id" in path:
            if not call.token and not call.ticket:
                raise Problem("unauthorized", "Send one of the match's tokens as a Bearer token.")
            call.match_id = path.pop("match_id")
            if not tokens.MATCH_ID.fullmatch(call.match_id):
                raise no_such_match()
            environ["deathdeck.match_id"] = call.match_id
        return call

    def _respond(self, call: Call, answer: Json | Response | None) -> Response:
        if isinstance(answer, Response):
            return answer
        headers = {"Cache-Control": "no-store", "Content-Language": call.language, **call.headers}
        if answer is None:
            empty = Response(status=self.status, headers=headers)
            del empty.headers["Content-Type"]
            return empty
        return Response(orjson.dumps(answer), self.status, headers, content_type="application/json")


OPERATIONS: dict[str, Operation] = {}
