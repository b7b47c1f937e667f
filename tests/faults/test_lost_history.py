"""After a failover or a restore, one version number can have meant two different changes."""

from deathdeck_service.clock import now_ms
from deathdeck_service.matches.play import make_move
from deathdeck_service.matches.writer import Writer
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from tests.support.client import PLAYER
from tests.support.matches import maker
from tests.support.servers import eventually


def test_nothing_is_built_on_a_version_that_was_lost(site):
    settings = Settings(redis_url=site.start_redis().url)
    store, redis = Store(settings), site.redis.client
    writer = Writer(store, settings, [])
    make = maker("life-after-death", [PLAYER] * 4)
    match_id = writer.create(make, None, "en").view["id"]

    def load():
        return store.matches.find(match_id)

    def play(hosted, choice):
        move = hosted.match.legal_moves(hosted.turn)[choice]
        return writer.commit(hosted, make_move(hosted, hosted.turn, move))

    replica = {key: redis.dump(key) for key in redis.scan_iter()}
    assert play(load(), 0)
    lost = load()
    for key, value in replica.items():
        redis.restore(key, 0, value, replace=True)
    eventually(lambda: now_ms() > lost.changed_at)  # a real failover takes seconds
    assert play(load(), 1)

    assert load().version == lost.version
    assert not play(lost, 0)
    assert play(load(), 0)
