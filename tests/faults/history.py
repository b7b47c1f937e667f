"""An app's back end, which follows the export, voids some matches and has each one packed.

| finding | meaning |
|---|---|
| exported | the reader missed a finished match, got one twice, or got another record |
| placed | view, lists, record and export differ on the places, or winners are not place 1 |
| voided | a void was acknowledged and is gone, or nobody asked for it |
| unpacked | no worker packed a match that was due |
| changed | a packed match answers differently than before |
| daily | the app's daily counts do not add up to its finished matches |
"""

import time
from collections import Counter
from contextlib import suppress

import redis

from deathdeck import InvalidInput, verify_record
from deathdeck_service.store import keyspace

_VOID_EVERY = 8
"""Of this many matches, one is voided before it is packed, and one after."""
_LEASED_SECONDS = 60
"""An entry that is due sooner than this is in a worker's hands."""


class Historian:
    def __init__(self, primary, members):
        self._primary, self._members = primary, members
        self._cursor, self._lines = "0", []
        self._answers, self._to_pack, self._to_void = {}, set(), set()
        self.voided, self.packed, self.findings = set(), set(), []

    def keep_up(self, caller):
        self._read_the_export(caller)
        for match_id in self._nudge_workers():
            self.packed.add(match_id)
            self.findings += self._compare(match_id, self._read(caller, match_id))
            if match_id in self._to_void - self.voided:
                self._remember(caller, match_id, void=True)

    def _read_the_export(self, caller):
        while (page := caller.get(f"/v1/records?limit=10&after={self._cursor}"))["records"]:
            self._cursor = page["cursor"]
            for line in page["records"]:
                match_id, turn = line["match"]["id"], len(self._lines) % _VOID_EVERY
                self._lines.append(line)
                if match_id not in self._answers:
                    self._remember(caller, match_id, void=turn == 1)
                if turn == 2:
                    self._to_void.add(match_id)

    def _remember(self, caller, match_id, void):
        if void:
            caller.post(f"/v1/matches/{match_id}/void", {})
            self.voided.add(match_id)
        self._answers[match_id] = self._read(caller, match_id)
        self._to_pack.add(match_id)

    def _nudge_workers(self):
        """Returns the matches that have been packed since the last time."""
        done = []
        with suppress(redis.RedisError):
            for match_id in sorted(self._to_pack):
                if self._is_packed(match_id):
                    done.append(match_id)
                else:
                    self._make_due(match_id, unless_within=_LEASED_SECONDS)
        self._to_pack -= set(done)
        return done

    def _is_packed(self, match_id):
        return not self._primary().client.exists(keyspace.log(match_id))

    def _make_due(self, match_id, unless_within=0):
        """A short `--finished-seconds` would also expire the crowd's matches before their audit."""
        client, queue = self._primary().client, keyspace.packing(match_id[0])
        if (client.zscore(queue, match_id) or 0) / 1000 > time.time() + unless_within:
            client.zadd(queue, {match_id: 1}, xx=True)

    def _read(self, caller, match_id):
        """As one of its players, who is also shown a hand."""
        path = f"/v1/matches/{match_id}"
        seated = {seat["player_id"] for seat in caller.get(path)["seats"]}
        token = next(me.token for me in self._members if me.id in seated)
        view, events, through = caller.get(path, token), [], 0
        while through < view["version"]:
            page = caller.get(f"{path}?after={through}", token)
            events, through = events + page["events"], page["events_through"]
        # A match can be exported before it is rated, so the league audits these.
        points = [seat.pop("rating_change") for seat in view["seats"]]
        pages = {name: caller.get(f"{path}/{name}", token) for name in ("scores", "record")}
        return {"view": view, "events": events, "points": points, **pages}

    def _compare(self, match_id, now):
        for name in ("view", "events", "scores", "record"):
            if now[name] != self._answers[match_id][name]:
                yield "changed", match_id, f"its {name} answered differently before packing"

    def catch_up(self, caller):
        """After the faults. A failover can undo a packing, and a dead worker's lease is long."""
        self._read_the_export(caller)
        for match_id in self._answers:
            if not self._is_packed(match_id):
                self._make_due(match_id)

    def check(self, caller, matches, entries):
        """`matches` is the app's list, and `entries` has those of all the players' lists."""
        yield from self.findings
        finished = {match["id"]: match for match in matches if match["status"] == "finished"}
        times = Counter(line["match"]["id"] for line in self._lines)
        for match_id in times.keys() | finished.keys():
            if times[match_id] != (match_id in finished):
                yield "exported", match_id, f"it was exported {times[match_id]} times"
        for line in self._lines:
            if match := finished.get(line["match"]["id"]):
                own = [entry for entry in entries if entry["id"] == match["id"]]
                yield from self._check_match(caller, match, line, own)
        daily = sum(day["matches"] for day in caller.get("/v1/stats?days=2")["days"])
        if daily != len(finished):
            yield "daily", None, f"{len(finished)} matches finished, but the days have {daily}"

    def _check_match(self, caller, match, line, entries):
        if not self._is_packed(match_id := match["id"]):
            yield "unpacked", match_id, "it still has its log"
        now = self._read(caller, match_id)
        yield from self._compare(match_id, now)
        if line["record"] != now["record"]:
            yield "exported", match_id, "the exported record is not the match's"
        if {m["voided"] for m in (now["view"], match, *entries)} != {match_id in self.voided}:
            yield "voided", match_id, f"voided should be {match_id in self.voided} everywhere"
        if any([seat["rating_change"] for seat in e["seats"]] != now["points"] for e in entries):
            yield "points", match_id, f"the view has {now['points']}, and a list has not"
        places = [seat["place"] for seat in now["record"]["seats"]]
        result = places, [seat for seat, place in enumerate(places) if place == 1]
        for shown in (now["record"], now["view"], match, line["match"], *entries):
            if (other := ([seat["place"] for seat in shown["seats"]], shown["winners"])) != result:
                yield "placed", match_id, f"the places and winners are {result}, and also {other}"
        try:
            verify_record(now["record"])
        except InvalidInput as error:
            yield "corrupt", match_id, str(error)
