"""Webhooks, sent to a receiver of our own on loopback."""

import base64
import hmac
import re

import pytest

from deathdeck_service.webhooks.hosts import may_call
from tests.support.client import OPEN, PLAYER, bot, metric, ok, refused
from tests.support.contract import check_shape
from tests.support.positions import GO_OUT, LAST_CARD
from tests.support.receiver import webhook_receiver
from tests.support.servers import eventually

SECRET = "whsec_" + base64.b64encode(b"s" * 32).decode()
ONE_DEAL = {"max_deals": 1}


@pytest.fixture
def receiver():
    with webhook_receiver() as receiver:
        yield receiver


@pytest.fixture
def hooked(site, receiver):
    settings = {"webhook_hosts": receiver.host, "webhook_secret": SECRET}
    worker = site.worker(**settings)
    return site.local(**settings).client, worker


def signed_with(secret, call):
    """As the Standard Webhooks specification says, without its library."""
    _, headers, body = call
    content = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    signature = hmac.digest(base64.b64decode(secret.removeprefix("whsec_")), content, "sha256")
    return "v1," + base64.b64encode(signature).decode() in headers["webhook-signature"].split(" ")


def test_an_app_hears_of_each_turn_and_end_and_of_no_card(hooked, receiver):
    seats = [PLAYER | {"reference": "user-7", "name": "Жанна"}, bot()]
    match = hooked[0].create(
        seats=seats, options=ONE_DEAL, webhook_url=receiver.url, reference="table-1"
    )
    last = match.play_out()
    turns = [e["version"] for e in match.events() if e["type"] == "turn_started" and not e["seat"]]
    expected = {("your_turn", version) for version in turns}
    expected |= {("deal_ended", last["version"]), ("match_ended", last["version"])}
    eventually(lambda: {(b["type"], b["data"]["version"]) for b in receiver.bodies()} == expected)
    for call, body in zip(receiver.calls, receiver.bodies(), strict=True):
        check_shape("Webhook", body)
        assert signed_with(SECRET, call)
        assert body["data"]["reference"] == "table-1"
        assert body["data"]["seats"][0]["reference"] == "user-7"
        assert not re.search(rb'"([A2-9TJQK][CDHS]|XX)"|dd[shw]_', call[2])


def test_a_failure_is_retried_across_a_restart_and_no_redirect_is_followed(hooked, receiver):
    api, worker = hooked
    receiver.statuses = [307]
    api.create(position=LAST_CARD, webhook_url=receiver.url)
    eventually(lambda: "a webhook failed" in worker.output())
    worker.kill()
    worker.start()
    eventually(lambda: len(receiver.calls) == 2)
    first, second = ((path, headers["webhook-id"], body) for path, headers, body in receiver.calls)
    assert first == second
    assert first[0] == "/hook"


def test_a_receiver_that_hangs_delays_no_move_and_no_bot(hooked, receiver):
    receiver.open.clear()
    match = hooked[0].create(seats=[PLAYER, bot()], options=ONE_DEAL, webhook_url=receiver.url)
    assert match.play_out()["status"] == "finished"
    eventually(lambda: receiver.calls)
    assert metric(hooked[0], "pending_webhooks")
    receiver.open.set()
    eventually(lambda: metric(hooked[0], "pending_webhooks") == 0)


def test_each_app_has_a_secret_of_its_own(site, hooked, receiver):
    def secret_of(*arguments):
        return site.keys("webhook-secret", *arguments).stdout.strip()

    app = hooked[0].with_key(site.make_key("shop"))
    site.make_key("rival")
    match = app.create(position=LAST_CARD, options=ONE_DEAL, webhook_url=receiver.url)
    eventually(lambda: receiver.calls)
    secrets = (secret_of("shop"), secret_of("rival"), SECRET)
    assert [signed_with(secret, receiver.calls[0]) for secret in secrets] == [True, False, False]
    rotated = secret_of("shop", "--rotate")
    ok(match.move(0, GO_OUT))
    eventually(lambda: len(receiver.calls) == 3)
    assert signed_with(rotated, receiver.calls[2])
    assert signed_with(secrets[0], receiver.calls[2]), "the old one signs too, for a day"
    assert rotated != secrets[0]


def heard(receiver, match):
    bodies = zip(receiver.calls, receiver.bodies(), strict=False)
    return {
        (call[0], b["type"], b["data"].get("seat"))
        for call, b in bodies
        if b["data"]["match_id"] == match.id
    }


def test_an_app_s_own_webhook_hears_what_it_chose_of_all_its_matches(site, hooked, receiver):
    phone = hooked[0].with_key(site.make_key("shop", "--publishable"))
    back_end, rival = (hooked[0].with_key(site.make_key(app)) for app in ("shop", "rival"))
    match = phone.create(seats=[OPEN, PLAYER], position=LAST_CARD, options=ONE_DEAL, turn_seconds=1)
    chosen = site.keys(
        "webhook", "shop", receiver.url, "--events", "seat_joined, seat_left,timed_out"
    )
    assert (
        chosen.stdout
        == site.keys("webhook", "shop").stdout
        == f"{receiver.url}\tseat_joined,seat_left,timed_out\n"
    )
    others = rival.create(seats=[PLAYER, OPEN, OPEN])
    others.join()
    ok(match.post("host", "/seats/1/open"))
    match.join()
    match.join()
    told = [("seat_left", 1), ("seat_joined", 0), ("seat_joined", 1), ("timed_out", 0)]
    eventually(lambda: heard(receiver, match) == {("/hook", *one) for one in told})
    assert signed_with(site.keys("webhook-secret", "shop").stdout.strip(), receiver.calls[0])
    for body in receiver.bodies():
        check_shape("Webhook", body)

    site.keys("webhook", "shop", receiver.url)
    own = {"webhook_url": f"{receiver.url}/own", "webhook_events": ["deal_ended"]}
    both = back_end.create(position=LAST_CARD, **own)
    narrowed = back_end.create(position=LAST_CARD, webhook_events=["deal_ended"])
    eventually(lambda: heard(receiver, both) == {("/hook", "your_turn", 0)})
    ok(narrowed.move(0, GO_OUT))
    eventually(lambda: heard(receiver, narrowed))
    site.keys("webhook", "shop", "--off")
    ok(both.move(0, GO_OUT))
    eventually(lambda: metric(back_end, "pending_webhooks") == 0)
    assert heard(receiver, both) == {("/hook", "your_turn", 0), ("/hook/own", "deal_ended", None)}
    assert heard(receiver, narrowed) == {("/hook", "deal_ended", None)}
    assert heard(receiver, others) == set()


def test_an_app_s_webhook_on_a_host_that_is_not_allowed_is_never_queued(site, receiver):
    app = site.local(webhook_hosts=receiver.host).client.with_key(site.make_key("shop"))
    worker = site.worker(webhook_hosts=receiver.host)
    assert (
        "app.example in --webhook-hosts"
        in site.keys("webhook", "shop", "https://app.example").stderr
    )
    for _ in range(2):
        app.create()
    eventually(lambda: metric(app, "pending_webhooks") == 0)
    assert (site.redis.client.keys("*:for:*"), worker.output().count("--webhook-hosts")) == ([], 1)


def test_by_default_no_host_is_allowed(api, receiver):
    order = {"game": "death-joker", "seats": [PLAYER, PLAYER], "webhook_url": receiver.url}
    problem = refused(api.post("/v1/matches", order), 422, "invalid_request")
    assert problem["errors"][0]["pointer"] == "/webhook_url"


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://APP.example/hook?a=1", True),
        ("https://app.example:443", True),
        ("http://other.example:8080/", True),
        ("https://app.example:8443/", False),
        ("http://other.example/", False),
        ("https://app.example.evil.example/", False),
        ("https://app.example@evil.example/", False),
        ("https://evil.example\\@app.example/", False),
        ("https://evil.example#app.example", False),
        ("ftp://app.example/", False),
        ("app.example", False),
        ("https://[", False),
    ],
)
def test_which_urls_the_operator_s_list_allows(url, allowed):
    assert may_call(url, ("app.example", "other.example:8080")) == allowed
