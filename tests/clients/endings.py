import json

from deathdeck_service.store import keyspace
from tests.support.pages import ENDING


def games_that_ended(printed, site):
    """The game of each match that a client reports, which must have ended as the server says."""
    games = []
    for match_id, totals, winners in ENDING.findall(printed):
        stored = json.loads(site.redis.client.hget(keyspace.match(match_id), "state"))["match"]
        assert (stored["totals"], stored["winners"]) == (json.loads(totals), json.loads(winners))
        games.append(stored["game"])
    return games
