"""flask-smorest's Blueprint, with our parser and our errors."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import flask
import flask_smorest  # type: ignore[import-untyped]
from marshmallow import Schema

from deathdeck_service.api.parser import Parser
from deathdeck_service.api.schemas.base import Request
from deathdeck_service.problems import PROBLEM_JSON, STATUSES

Route = TypeVar("Route", bound=Callable[..., Any])
_EMPTY_SCHEMA = Request()


class Blueprint(flask_smorest.Blueprint):  # type: ignore[misc]
    ARGUMENTS_PARSER = Parser()

    def arguments(
        self, schema: type[Schema], *, location: str = "json", **options: Any
    ) -> Callable[[Route], Route]:
        loader = schema()  # once, and not for each request
        options.setdefault("required", any(field.required for field in loader.fields.values()))
        parse: Callable[[Route], Route] = super().arguments(loader, location=location, **options)

        def decorate(route: Route) -> Route:
            vars(route)["reads"] = {location, *getattr(route, "reads", ())}
            return parse(route)

        return decorate

    def response(self, status: int, schema: Any = None, **options: Any) -> Callable[[Route], Route]:
        if isinstance(schema, type):
            options.setdefault("description", schema.__doc__)
        dump: Callable[[Route], Route] = super().response(status, schema, **options)
        return dump

    if TYPE_CHECKING:  # flask-smorest has no types

        def get(self, rule: str, **options: Any) -> Callable[[Route], Route]: ...
        def post(self, rule: str, **options: Any) -> Callable[[Route], Route]: ...
        def patch(self, rule: str, **options: Any) -> Callable[[Route], Route]: ...
        def put(self, rule: str, **options: Any) -> Callable[[Route], Route]: ...
        def delete(self, rule: str, **options: Any) -> Callable[[Route], Route]: ...
        def alt_response(self, status: int, **options: Any) -> Callable[[Route], Route]: ...

    @staticmethod
    def doc(**fields: Any) -> Callable[[Route], Route]:
        """Documents the route in place. flask-smorest would add a wrapper to every request."""

        def decorate(route: Route) -> Route:
            wrapped = vars(flask_smorest.Blueprint.doc(**fields)(route))
            vars(route).update({name: wrapped[name] for name in wrapped.keys() - {"__wrapped__"}})
            return route

        return decorate


def problem_responses(codes: Iterable[str]) -> dict[str, Any]:
    """For the contract: a response for each status, with an example for each of its codes."""
    responses: dict[str, Any] = {}
    for code in (code for code in STATUSES if code in codes):
        empty = {"content": {PROBLEM_JSON: {"schema": "Problem", "examples": {}}}}
        response = responses.setdefault(str(STATUSES[code]), empty)
        response["content"][PROBLEM_JSON]["examples"][code] = code
    return responses


def problems(*codes: str) -> Callable[[Route], Route]:
    """Documents a route's own error codes. Those of every route are added by `contract.py`."""
    return Blueprint.doc(responses=problem_responses(codes))


def refuse_undeclared_input(route: Callable[..., object], request: flask.Request) -> None:
    """Refuses a query or a body that is not empty, if the route has no schema for it."""
    reads = getattr(route, "reads", ())
    if "query" not in reads and request.query_string:
        Blueprint.ARGUMENTS_PARSER.parse(_EMPTY_SCHEMA, location="query")
    if "json" not in reads and request.method in ("POST", "PUT", "PATCH"):
        Blueprint.ARGUMENTS_PARSER.parse(_EMPTY_SCHEMA, location="json")
