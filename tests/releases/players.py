"""Players, house rules, resignations, reviews and matches to be packed, in an app of their own.

Nothing here has a clock that runs, so that it reads the same in any year.
"""

from tests.support.client import GAMES, PLAYER, bot, ok
from tests.support.players import new_player, paired, play_out
from tests.support.servers import eventually

RULES = {"hand_size": 4, "decks": 1, "piles": 2, "refill": True, "card_points": {"ace": 11}}


def fill(api):
    """Returns the players, and the paths of the matches that they are left to finish."""
    ana, boris = new_player(api, "Ana", reference="u1"), new_player(api, "Борис")
    robot, erased = new_player(api, "Robot", kind="program"), new_player(api, "Cleo")
    ana.second_device()
    ok(boris.post(f"{paired(ana, boris)}/resign"))
    for player in (ana, boris):
        player.rated()

    def table(guest, **fields):
        path = ana.create(ana.seat, guest.invited, options=RULES | {"max_deals": 1}, **fields)
        ok(guest.post(f"{path}/accept"))
        return path

    ended = table(erased, seed="kept")
    play_out(ended, ana, erased)
    eventually(lambda: ok(ana.post(f"{ended}/deals/1/review"))["status"] == "ready")
    assert erased.send("DELETE", "/v1/me").status_code == 204
    playing = table(robot, away_after=3)
    invited = ana.create(ana.seat, boris.invited, options={"max_deals": 1})
    assert ana.send("PUT", f"/v1/me/blocks/{new_player(api, 'Pest').id}").ok
    ok(ana.post("/v1/reports", {"player_id": robot.id, "reason": "other", "note": "Kept"}), 201)
    packed = {}
    for game in GAMES:
        path = ana.create(ana.seat, bot(), bot(), bot(), game=game, options={"max_deals": 2})
        play_out(packed.setdefault(f"packed {game}", path), ana)
    given_up = ana.create(PLAYER, ana.seat, boris.invited)
    ok(ana.post(f"{given_up}/abandon"))
    return [ana, boris, robot], {"ended": ended, "playing": playing, "invited": invited, **packed}


def seen(players, paths):
    ana, ended = players[0], paths["ended"]
    reads = [*paths.values(), f"{ended}/record", f"{ended}/deals/1", "/v1/leaderboards/death-joker"]
    packed = [path for name, path in paths.items() if name.startswith("packed")]
    reads += [path + page for path in packed for page in ("?after=0", "/record")]
    return {
        "profiles": [ok(player.get("/v1/me")) for player in players],
        "lists": [player.matches() for player in players],
        "events": [player.events() for player in players],
        "devices": sorted(device["id"] for device in ok(ana.get("/v1/me/devices"))["devices"]),
        "reads": [ok(ana.get(path)) for path in reads],
        "moderation": [ok(ana.get("/v1/me/export"))[name] for name in ("blocks", "reports")],
        "review": ok(ana.post(f"{ended}/deals/1/review")),
    }
