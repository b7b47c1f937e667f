"""Tells whether the API counts two callers as one, by the limit on wrong join codes."""

import http.client
import json
from contextlib import closing

from tests.support.servers import eventually


def guess_a_code(port, source, headers=()):
    """The status of a wrong join code, sent from that loopback address."""
    host = "::1" if ":" in source else "127.0.0.1"
    with closing(http.client.HTTPConnection(host, port, 60, (source, 0))) as connection:
        headers = {"Content-Type": "application/json", **dict(headers)}
        connection.request("POST", "/v1/joins", json.dumps({"join_code": "AAAAAAAA"}), headers)
        return connection.getresponse().status


def check_counted_apart(guess, first, *others):
    eventually(lambda: guess(first) == 429, what="the limit")
    assert [guess(other) for other in others] == [404] * len(others)
