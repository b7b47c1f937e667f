"""`--host ::`, as a container on a network with both kinds of address is given."""

import socket
from functools import partial

import pytest

from tests.deploy.callers import check_counted_apart, guess_a_code


def test_all_of_ipv6_takes_ipv4_too_and_counts_each_peer_by_its_own_address(site):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    api = site.api(host="::", rate_limit=None)
    # As IPv6 addresses, all three are in one /64.
    check_counted_apart(partial(guess_a_code, api.port), "127.0.0.2", "127.0.0.3", "::1")
