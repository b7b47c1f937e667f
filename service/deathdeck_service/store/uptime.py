"""When the service could not take a move, so that turn clocks can give that time back.

Every API process writes a pulse. A gap between two pulses is an outage, whatever was down.
"""

from deathdeck_service.store import keyspace
from deathdeck_service.store.connection import RedisConnection
from deathdeck_service.store.scripts import Script
from deathdeck_service.store.values.matches import UPTIME, Outage

PULSE_SECONDS = 0.25
_SHORTEST_OUTAGE_MS = 1000
_OUTAGES_KEPT = 20

# By Redis's clock, so that machines whose clocks differ see no gap between each other's pulses.
_NOW = """
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
"""
# Without allow-oom: a full Redis takes no move, and so must take no pulse.
_PULSE = Script(f"""#!lua
{_NOW}
local buckets = #KEYS / 2
local found = redis.call('MGET', unpack(KEYS, 1, buckets))
for n = 1, buckets do
  local sound, uptime = pcall(cjson.decode, found[n])
  if found[n] and (not sound or redis.call('EXISTS', KEYS[buckets + n]) == 0) then
    redis.call('DEL', KEYS[n])
    found[n] = false
  elseif found[n] and math.abs(now - uptime.pulse) > {PULSE_SECONDS * 500} then
    if now - uptime.pulse > {_SHORTEST_OUTAGE_MS} then
      uptime.outages = uptime.outages or {{}}
      table.insert(uptime.outages, {{uptime.pulse, now}})
      if #uptime.outages > {_OUTAGES_KEPT} then table.remove(uptime.outages, 1) end
    end
    uptime.pulse = now
    found[n] = cjson.encode(uptime)
    redis.call('SET', KEYS[n], found[n])
  end
end
return found
""")
_READ = Script(f"""#!lua flags=no-writes
{_NOW}
return {{now, redis.call('GET', KEYS[1])}}
""")


class Uptime:
    def __init__(self, connection: RedisConnection) -> None:
        self._redis = connection
        self._known: dict[str, list[Outage]] = {}

    def pulse(self, buckets: str) -> None:
        for group in buckets if self._redis.cluster else [buckets]:
            keys = [*map(keyspace.uptime, group), *map(keyspace.due, group)]
            for bucket, stored in zip(group, self._redis.write(_PULSE, keys), strict=True):
                self._known[bucket] = UPTIME.decode(stored)["outages"] if stored else []

    def known_outages(self, bucket: str) -> list[Outage]:
        """As of this process's last pulse."""
        return self._known.get(bucket, [])

    def read(self, bucket: str) -> tuple[list[Outage], int]:
        """The outages that are over, and the milliseconds since the last pulse."""
        now, stored = self._redis.run(_READ, [keyspace.uptime(bucket)])
        if stored is None:
            return [], 0
        uptime = UPTIME.decode(stored)
        return uptime["outages"], now - uptime["pulse"]
