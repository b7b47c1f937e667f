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


@pytest.fixture
def player(new_player):
    return new_player()
