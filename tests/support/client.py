"""An HTTP client that checks every answer against the contract, and helpers to play with it."""

import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import requests
from prometheus_client.parser import text_string_to_metric_families

from tests.support.contract import check_response, check_shape

PLAYER, OPEN = {"kind": "player"}, {"kind": "open"}
METRICS_TOKEN = "for-prometheus"
GAMES = ("death-joker", "triple-death", "life-after-death")


def bot(level="easy"):
    return {"kind": "bot", "level": level}


def some_move(view, rng=random):
    """A random legal move that knocks when it can and never lays down."""
    moves = [move for move in view["you"]["legal_moves"] if move["type"] != "lay_down"]
    return {"type": "knock"} if {"type": "knock"} in moves else rng.choice(moves)


def at_once(send, racers, **options):
    """Call `send` with each racer's arguments, all at the same moment."""
    racers = list(racers)
    start = threading.Barrier(len(racers))

    def race(arguments):
        start.wait()
        return send(*arguments, **options)

    with ThreadPoolExecutor(len(racers)) as pool:
        return list(pool.map(race, racers))


class Client:
    def __init__(self, url, api_key=None, adapter=None):
        """With an `adapter` there is no server, and so no `url`."""
        self.url, self.api_key, self._adapter = url, api_key, adapter
        self._local = threading.local()

    def with_key(self, api_key):
        return Client(self.url, api_key, self._adapter)

    def send(self, method, path, body=None, *, token=None, key=None, headers=(), **options):
        """`key` is the Idempotency-Key, and `may_fail` allows a 500. The rest go to `requests`."""
        may_fail = options.pop("may_fail", False)
        if not hasattr(self._local, "session"):
            self._local.session = requests.Session()
            self._local.session.trust_env = False
            if self._adapter:
                self._local.session.mount("http://", self._adapter)
        sent = {"Authorization": token and f"Bearer {token}", "Idempotency-Key": key}
        sent = {**sent, "X-API-Key": self.api_key, **dict(headers)}
        options.setdefault("timeout", 60)
        response = self._local.session.request(
            method, (self.url or "http://localhost") + path, json=body, headers=sent, **options
        )
        if not (may_fail and response.status_code == 500):
            check_response(response)
        return response

    def get(self, path, **options):
        return self.send("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.send("POST", path, body, **options)

    def metrics(self):
        answer = self.get("/metrics", token=METRICS_TOKEN)
        assert answer.ok, answer.text
        return answer.text

    def create(self, game="death-joker", seats=(PLAYER, PLAYER), **fields):
        created = self.post("/v1/matches", {"game": game, "seats": list(seats), **fields})
        return RemoteMatch(self, ok(created, 201))


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def refused(response, status, code):
    problem = ok(response, status)
    assert problem["code"] == code, problem
    return problem


def bot_move(client, game, position, **fields):
    """Asks again on a 503, since a worker that is still starting can be slower than the wait."""
    for _ in range(10):
        answer = client.post(f"/v1/games/{game}/bot-move", {"position": position, **fields})
        if answer.status_code != 503:
            break
    return ok(answer)["move"]


class RemoteMatch:
    """A match and all of its tokens. `who` is a seat number, "host", "watch" or a token."""

    def __init__(self, client, created):
        self.client, self.created = client, created
        self.id, self.join_code = created["match"]["id"], created["join_code"]
        self.tokens = {grant["seat"]: grant["token"] for grant in created["seat_tokens"]}
        self.tokens |= {"host": created["host_token"], "watch": created["watch_token"]}

    @property
    def path(self):
        return f"/v1/matches/{self.id}"

    def through(self, client):
        other = RemoteMatch(client, self.created)
        other.id, other.tokens = self.id, self.tokens
        return other

    def send(self, method, who, path="", body=None, **options):
        token = self.tokens.get(who, who)
        return self.client.send(method, self.path + path, body, token=token, **options)

    def get(self, who="watch", path="", **options):
        return self.send("GET", who, path, **options)

    def post(self, who, path, body=None, **options):
        return self.send("POST", who, path, body, **options)

    def view(self, who="watch", **query):
        return ok(self.get(who, params=query))

    def move(self, who, move, version=None, **options):
        return self.post(who, "/moves", {"move": move, "version": version}, **options)

    def join(self, name=None):
        grant = ok(self.client.post("/v1/joins", {"join_code": self.join_code, "name": name}))
        self.tokens[grant["seat"]] = grant["seat_token"]
        return grant

    def on_turn(self):
        """The view of the seat on turn, which must be a player's."""
        return self.view(self.view()["table"]["turn"])

    def step(self, rng=random, **options):
        view = self.on_turn()
        return ok(self.move(view["you"]["seat"], some_move(view, rng), view["version"], **options))

    def play_out(self, rng=None):
        """Play every player's seat until no deal is being played, and return the last view."""
        rng, view = rng or random.Random(0), self.view()
        while view["status"] == "playing":
            turn = view["table"]["turn"]
            if view["seats"][turn]["kind"] != "player":
                newer = self.view(after=view["version"], wait=30)
                assert newer["version"] > view["version"], "the bots have stalled"
                view = newer
            elif view["you"] and view["you"]["seat"] == turn:
                view = ok(self.move(turn, some_move(view, rng), view["version"]))
            else:
                view = self.view(turn)
        return view

    def events(self, who="watch", after=0):
        events = []
        while True:
            view = self.view(who, after=after)
            events, after = events + view["events"], view["events_through"]
            if after >= view["version"]:
                return events

    def hint(self, who, **fields):
        return self._when_ready(who, "/hint", fields)

    def review(self, who, deal=1):
        return self._when_ready(who, f"/deals/{deal}/review")

    def _when_ready(self, who, path, body=None):
        for _ in range(40):
            if (answer := ok(self.post(who, path, body)))["status"] == "ready":
                return answer
        raise AssertionError(f"{path} is still thinking")

    def stream(self, who="watch", **options):
        return Stream(self.get(who, "/stream", stream=True, **options))


class Stream:
    """Iterates over (id, data) until the server ends the stream."""

    def __init__(self, response, shape="StreamMessage"):
        assert response.status_code == 200, response.text
        self.response, self.comments, self._shape = response, [], shape
        self._lines = response.iter_lines(chunk_size=None)

    def __iter__(self):
        return self

    def __next__(self):
        fields = {}
        while True:
            line = next(self._lines).decode()
            if line.startswith(":"):
                self.comments.append(line)
            elif line:
                name, _, value = line.partition(": ")
                fields[name] = value
            elif fields:
                data = json.loads(fields["data"])
                check_shape(self._shape, data)
                return int(fields["id"]), data

    def through(self, version):
        messages = [next(self)]
        while messages[-1][0] < version:
            messages.append(next(self))
        return messages

    def close(self):
        self.response.close()


def metric(client, name, **labels):
    """The sample's value, or None if it is not served."""
    for family in text_string_to_metric_families(client.metrics()):
        for sample in family.samples:
            if (sample.name, sample.labels) == (f"deathdeck_{name}", labels):
                return sample.value
    return None
