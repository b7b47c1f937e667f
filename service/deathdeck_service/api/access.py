"""Who may call a route. Every route must say, or the application does not start."""

from collections.abc import Callable
from enum import StrEnum, auto

from flask import Flask

from deathdeck_service.api.blueprint import Blueprint, Route, problem_responses
from deathdeck_service.matches.hosted import Role
from deathdeck_service.problems import Problem


class Access(StrEnum):
    PUBLIC = auto()
    """Probes and pages, which no rate limit counts."""
    ANYONE = auto()
    KEY = auto()
    """An app's key, where the server asks for one."""
    SECRET_KEY = auto()
    TOKEN = auto()
    """Any of the match's tokens. Here and below, its app's secret key stands for the host's."""
    TOKEN_OR_TICKET = auto()
    SEAT = auto()
    HOST = auto()
    SEAT_OR_HOST = auto()

    def check(self, role: Role) -> None:
        if self is Access.HOST and not role.host:
            raise Problem("forbidden", "This needs the host token, or the app's secret key.")
        if self is Access.SEAT or (self is Access.SEAT_OR_HOST and not role.host):
            role.need_seat()


BY_ROLE = frozenset((Access.SEAT, Access.HOST, Access.SEAT_OR_HOST))
BY_TOKEN = BY_ROLE | {Access.TOKEN, Access.TOKEN_OR_TICKET}
BY_KEY = frozenset((Access.KEY, Access.SECRET_KEY))

_SECURITY: dict[Access, list[dict[str, list[str]]]] = {
    Access.PUBLIC: [],
    Access.ANYONE: [{}, {"appKey": []}],
    **{access: [{"appKey": []}, {}] for access in BY_KEY},
    **{access: [{"token": []}, {"appKey": []}] for access in BY_TOKEN},
    Access.TOKEN_OR_TICKET: [{"token": []}, {"ticket": []}, {"appKey": []}],
    Access.SEAT: [{"token": []}],
}


def requires(access: Access) -> Callable[[Route], Route]:
    """Declares and documents it. `auth.authenticate` enforces it before the route runs."""
    codes = ["unauthorized"] if access in BY_KEY | BY_TOKEN else []
    if access in BY_ROLE or access is Access.SECRET_KEY:
        codes.append("forbidden")

    def decorate(route: Route) -> Route:
        vars(route)["access"] = access
        return Blueprint.doc(security=_SECURITY[access], responses=problem_responses(codes))(route)

    return decorate


def access_to(route: Callable[..., object]) -> Access:
    access = getattr(route, "access", None)
    if not isinstance(access, Access):
        raise RuntimeError(f"The route {route.__name__} must declare its access with @requires.")
    return access


def check_every_route(app: Flask) -> None:
    for rule in app.url_map.iter_rules():
        access = access_to(app.view_functions[rule.endpoint])
        if access in BY_TOKEN and "match_id" not in rule.arguments:
            raise RuntimeError(f"The route {rule.endpoint} asks for a token, but of no match.")
