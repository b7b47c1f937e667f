"""The refusals of the service. The API writes them as RFC 9457 problems."""

from http import HTTPStatus

PROBLEM_JSON = "application/problem+json"
IN_UTF_8 = "; charset=utf-8"
"""JSON needs no charset, but some clients read a response without one as Latin-1."""
STATUSES = {
    "malformed_json": 400,
    "bad_request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "banned": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "illegal_move": 409,
    "stale_version": 409,
    "wrong_status": 409,
    "idempotency_conflict": 409,
    "match_full": 409,
    "conflict": 409,
    "cursor_expired": 410,
    "too_large": 413,
    "unsupported_media_type": 415,
    "invalid_request": 422,
    "rate_limited": 429,
    "internal_error": 500,
    "unavailable": 503,
}


class Problem(Exception):
    def __init__(self, code: str, detail: str, *, retry_after: int = 1, **members: object) -> None:
        super().__init__(code)
        self.code = code
        self.status = STATUSES[code]
        self.detail = detail
        self.retry_after = retry_after
        """Seconds; sent with a 429 or a 503."""
        self.members = members


class Invalid(Problem):
    """A request with faults, each a JSON pointer and what is wrong there."""

    def __init__(self, faults: list[tuple[str, str]]) -> None:
        super().__init__("invalid_request", faults[0][1])
        self.faults = [(at[:200].encode(errors="replace").decode(), why) for at, why in faults]


def problem_document(status: int, code: str, detail: str) -> dict[str, object]:
    title = HTTPStatus(status).phrase
    return {"type": "about:blank", "title": title, "status": status, "code": code, "detail": detail}


class CommandError(Exception):
    """A command cannot do its work. The message is one sentence for whoever ran it."""
