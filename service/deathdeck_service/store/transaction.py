"""Writes to one hash slot, made only if what was read beforehand still holds."""

import os

import orjson
import redis

from deathdeck_service.problems import Problem
from deathdeck_service.store import keyspace
from deathdeck_service.store.link import Link

TRIES = range(20)
"""For a loop that reads, decides and commits, and starts again if another got in first."""
_RUN = """
if redis.call('EXISTS', KEYS[1]) == 1 then return 1 end
local plan = cjson.decode(ARGV[1])
for _, guard in ipairs(plan.guards) do
  if tostring(redis.call(unpack(guard, 2)) or '') ~= guard[1] then return 0 end
end
for _, write in ipairs(plan.writes) do redis.call(unpack(write)) end
redis.call('SET', KEYS[1], '', 'EX', '10')
return 1
"""
_ADDING, _FREEING = f"#!lua{_RUN}", f"#!lua flags=allow-oom{_RUN}"


def contended() -> Problem:
    return Problem("unavailable", "Too many requests are changing the same thing at once.")


class Transaction:
    """One that `frees` memory runs in a full Redis too. It may be sent twice, and runs once."""

    def __init__(self, link: Link, *, frees: bool = False) -> None:
        self._link, self._script = link, _FREEING if frees else _ADDING
        self._guards: list[tuple[str, ...]] = []
        self._writes: list[tuple[str, ...]] = []

    def expect(self, answer: bytes | None, *read: str) -> None:
        self._guards.append(((answer or b"").decode(), *read))

    def write(self, *command: str | int | float) -> None:
        self._writes.append(tuple(map(str, command)))

    def commit(self) -> bool:
        keys = [guard[2] for guard in self._guards] + [write[1] for write in self._writes]
        keys = [keyspace.done(keys[0], os.urandom(8).hex()), *dict.fromkeys(keys)]
        plan = orjson.dumps({"guards": self._guards, "writes": self._writes})
        try:
            return bool(self._link.run(self._script, keys, plan))
        except (redis.ConnectionError, redis.ReadOnlyError):
            return bool(self._link.run(self._script, keys, plan))
