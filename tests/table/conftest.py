import pytest

from tests.table.player import Player, chromium, new_profile


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright's event loop would be in other tests' way."""
    with chromium() as browser:
        yield browser


@pytest.fixture
def new_player(browser, request):
    """Opens a browser on the shared server, on `url`, or as a tab `beside` another player."""
    players = []

    def open_tab(url=None, beside=None, **options):
        context = beside.page.context if beside else new_profile(browser, **options)
        players.append(Player(context, url or request.getfixturevalue("api").url))
        return players[-1]

    yield open_tab
    try:
        for player in players:
            player.check_manners()
    finally:
        for player in players:
            player.page.context.close()


@pytest.fixture(scope="module")
def _open_tab(browser, shared):
    return Player(new_profile(browser), shared.apis[0].url)


@pytest.fixture
def player(_open_tab):
    """One tab for many tests, since opening a browser costs more than most of them."""
    _open_tab.requests.clear()
    _open_tab.complaints.clear()
    yield _open_tab
    _open_tab.page.unroute_all(behavior="ignoreErrors")
    _open_tab.check_manners()
