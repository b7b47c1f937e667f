import uuid

import pytest

from tests.support.servers import Site


@pytest.fixture(scope="session")
def keyed(tmp_path_factory):
    """A Redis that has keys, a worker, and the API in this process."""
    with Site(tmp_path_factory.mktemp("keyed")) as site:
        site.worker()
        site.server = site.local(heartbeat_seconds=60)  # a stream that is not woken fails its test
        yield site


@pytest.fixture
def new_app(keyed):
    """Gives a client with a new app's secret key, and one with its publishable key."""

    def make():
        name, client = f"app-{uuid.uuid4().hex}", keyed.server.client
        return [client.with_key(keyed.make_key(name, *kind)) for kind in ((), ["--publishable"])]

    return make


@pytest.fixture
def app(new_app):
    return new_app()[0]
