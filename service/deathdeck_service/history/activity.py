"""An app's daily counts. Players are counted in HyperLogLogs, which hold no id to be erased."""

from collections import defaultdict

from deathdeck_service.clock import now_ms, rfc3339
from deathdeck_service.models.players import Profile
from deathdeck_service.settings import DAY
from deathdeck_service.store import Store, keyspace

MAX_DAYS = 400
KEPT_SECONDS = (MAX_DAYS + 1) * DAY
FLUSH_SECONDS = 0.5
ONLINE_MINUTES = 5
_DAILY = ("matches", "players", "new_players")


def day_of(ms: int) -> str:
    return rfc3339(ms)[:10]


class Activity:
    """Collects the players that one process sees, so that no request has to write for it."""

    def __init__(self, store: Store) -> None:
        self._store, self._redis = store, store.connection
        self._seen: set[tuple[str, str, bool]] = set()

    def note(self, player: Profile, *, new: bool = False) -> None:
        if player.app:
            self._seen.add((player.app, player.id, new))

    def flush(self) -> None:
        seen, self._seen = self._seen, set()
        now, additions = now_ms(), defaultdict[tuple[str, int], list[str]](list)
        for app, player_id, new in seen:
            daily = [(f"{name}:{day_of(now)}", KEPT_SECONDS) for name in _DAILY[1 : 2 + new]]
            for name, seconds in (*daily, (f"online:{now // 60_000}", (ONLINE_MINUTES + 1) * 60)):
                additions[keyspace.history(app, name), seconds].append(player_id)
        pipeline = self._redis.pipeline()
        for (key, seconds), player_ids in additions.items():
            pipeline.pfadd(key, *player_ids).expire(key, seconds)
        try:
            pipeline.execute()
        except Exception:
            self._seen |= {each for each in seen if each[2]}  # the others will be seen again
            raise

    def show(self, app: str, days: int) -> dict[str, object]:
        now, pipeline = now_ms(), self._redis.pipeline()
        dates = [day_of(now - back * DAY * 1000) for back in reversed(range(days))]
        for date in dates:
            matches, *players = (keyspace.history(app, f"{name}:{date}") for name in _DAILY)
            pipeline.get(matches)
            for key in players:
                pipeline.execute_command("PFCOUNT", key)
        counts = (int(count or 0) for count in pipeline.execute())
        minutes = [f"online:{now // 60_000 - back}" for back in range(ONLINE_MINUTES)]
        return {
            "online": self._redis.client.pfcount(*(keyspace.history(app, m) for m in minutes)),
            "live_matches": self._store.admission.live(app),
            "days": [{"date": date} | {name: next(counts) for name in _DAILY} for date in dates],
        }
