import gc

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.servers import Site  # noqa: E402


def pytest_collection_finish():
    """The tests' libraries are large, and every full collection would walk through them again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture
def site(tmp_path):
    """An empty installation of this test's own."""
    with Site(tmp_path) as site:
        yield site


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """One Redis and a worker, for tests that break neither and make no key."""
    with Site(tmp_path_factory.mktemp("shared")) as site:
        site.worker()
        yield site


@pytest.fixture(scope="session")
def api(shared):
    """The API in this process."""
    return shared.local().client


@pytest.fixture(scope="session")
def server(shared):
    """The API under gunicorn, on the same Redis."""
    return shared.api()


@pytest.fixture(scope="session")
def served(server):
    return server.client
