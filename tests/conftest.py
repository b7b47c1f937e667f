from types import SimpleNamespace

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.servers import Site  # noqa: E402


@pytest.fixture
def site(tmp_path):
    """An empty installation of this test's own."""
    with Site(tmp_path) as site:
        yield site


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """One Redis, two API processes and a worker, for tests that break none of them."""
    with Site(tmp_path_factory.mktemp("shared")) as site:
        first, second = site.api(wait=False), site.api(wait=False)
        worker = site.worker()
        yield SimpleNamespace(redis=site.redis, apis=(first.ready(), second.ready()), worker=worker)


@pytest.fixture
def api(shared):
    return shared.apis[0].client


@pytest.fixture
def other_api(shared):
    return shared.apis[1].client
