"""A bot that plays one Deathdeck match over HTTP. It needs only Python's standard library.

To make it your own, change `choose`. `program.py` plays many matches, as a player with a rating.
"""

import argparse
import inspect
import json
import os
import random
import sys
import uuid
from http.client import HTTPException
from time import monotonic, sleep
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.request import Request, urlopen

ATTEMPTS = 10


def choose(view, events):
    """One of the legal moves. `events` is all that this seat has seen in the deal."""
    moves = [move for move in view["you"]["legal_moves"] if move["type"] != "lay_down"]
    if {"type": "knock"} in moves:
        return {"type": "knock"}
    return random.choice([move for move in moves if move["type"] == "play"] or moves)


def decide(choose, view, events, think_seconds=0.1):
    """`choose` takes the view and the events, or also `random` and `budget`, as in the arena."""
    try:
        inspect.signature(choose).bind(view, events)
    except TypeError:
        until = monotonic() + think_seconds
        budget = SimpleNamespace(iterations=None, out_of_time=lambda: monotonic() >= until)
        return choose(view, events, random.Random(), budget)
    return choose(view, events)


class Refused(Exception):
    def __init__(self, problem):
        super().__init__(f"{problem['code']}: {problem['detail']}")
        self.code = problem["code"]


def call(url, body=None, token=None, method=None):
    """GET, or POST if there is a body. Every attempt has the same key, so it acts at most once."""
    headers = {"Content-Type": "application/json", "Idempotency-Key": str(uuid.uuid4())}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    if "DEATHDECK_API_KEY" in os.environ:
        headers["X-API-Key"] = os.environ["DEATHDECK_API_KEY"]
    request = Request(
        url, None if body is None else json.dumps(body).encode(), headers, method=method
    )
    for attempt in range(ATTEMPTS):
        pause = min(0.25 * 2**attempt, 5)
        try:
            with urlopen(request, timeout=40) as answer:  # a wait can take 30 seconds
                return json.loads(answer.read() or "null")
        except HTTPError as error:
            if error.code < 500 and error.code != 429:
                raise Refused(json.load(error)) from None
            pause = int(error.headers.get("Retry-After", 0)) or pause
        except (OSError, HTTPException) as error:
            print(f"No answer ({error}); trying again.", file=sys.stderr)
        sleep(pause)
    raise ConnectionError(f"{url} did not answer in {ATTEMPTS} attempts.")


def this_deal(events, more):
    for event in more:
        events = [event] if event["type"] == "deal_started" else [*events, event]
    return events


def play(match_url, token, choose=choose):
    """Play a seat to the end of the match, and return the last view."""
    seen, events = 0, []
    while True:
        view = call(f"{match_url}?after={seen}&until=my_turn", token=token)
        seen, events = view["events_through"], this_deal(events, view["events"])
        if seen < view["version"]:
            continue
        if view["status"] in ("finished", "abandoned"):
            return view
        try:
            if view["status"] == "between_deals":
                call(f"{match_url}/deals", {}, token)
            elif view["status"] == "playing" and view["table"]["turn"] == view["you"]["seat"]:
                call(
                    f"{match_url}/moves",
                    {"move": decide(choose, view, events), "version": seen},
                    token,
                )
        except Refused as refusal:
            if refusal.code not in ("stale_version", "wrong_status"):  # someone else was quicker
                raise


def create(server, game, level="medium", deals=3):
    """Sit down with three of the server's bots. Returns the match's URL and the seat's token."""
    seats = [{"kind": "player", "name": "Example"}] + [{"kind": "bot", "level": level}] * 3
    order = {"game": game, "seats": seats, "options": {"max_deals": deals}}
    made = call(f"{server}/v1/matches", order)
    return f"{server}/v1/matches/{made['match']['id']}", made["seat_tokens"][0]["token"]


def join(server, code):
    grant = call(f"{server}/v1/joins", {"join_code": code, "name": "Example"})
    return f"{server}/v1/matches/{grant['match']['id']}", grant["seat_token"]


def ending(view):
    totals = [seat["total"] for seat in view["seats"]]
    return f"Match {view['id']} is {view['status']}. Totals: {totals}. Winners: {view['winners']}."


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", default="http://127.0.0.1:8000")
    parser.add_argument("--game", default="death-joker", help="the game of a new match")
    parser.add_argument("--join", metavar="CODE", help="take an open seat instead")
    asked = parser.parse_args()
    server = asked.server.rstrip("/")
    try:
        view = play(*(join(server, asked.join) if asked.join else create(server, asked.game)))
    except (Refused, ConnectionError) as error:
        sys.exit(str(error))
    print(ending(view))


if __name__ == "__main__":
    main()
