"""Several browsers at one table."""

from playwright.sync_api import expect

from tests.support.client import ok
from tests.support.positions import piles
from tests.table.player import PHONE
from tests.table.positions import last_to_play, practice

MARKUP = "<img src=x onerror=alert(1)><b>{count}</b>&amp;\"'$&"


def test_two_friends_and_a_watcher_from_invitation_to_rematch(api, borrow_player):
    host, guest, watcher = borrow_player().visit(), borrow_player(PHONE), borrow_player()
    host.page.get_by_label("Seats").select_option("2")
    position = piles("9H 9S 9D 4C", "5H", knocks=["none", "knocked"])
    match = host.start(api, "friends", name="Fox", position=position, options={"max_deals": 1})
    expect(host.page.get_by_role("heading", level=2)).to_have_text("Waiting for 1 more player")

    guest.page.goto(host.page.get_by_label("Link to join").input_value())
    guest.page.get_by_label("Your name").fill("Owl")
    guest.press("Take a seat")
    expect(host.seat(1)).to_contain_text("Owl")
    host.press("Menu")
    watcher.page.goto(host.page.get_by_label("Link to watch").input_value())
    host.press("Close")
    expect(watcher.status).to_have_text("Fox is on turn.")
    assert "token" not in watcher.page.url
    assert (watcher.cards(), guest.cards()) == ([], ["5H"])

    guest.tap(guest.card("5H"))
    expect(guest.status).to_have_text("It is not your turn. Rule G1")
    for number, card in enumerate(["9H", "9S", "9D"]):
        host.play(card, number)
    host.press("Knock")
    guest.play("5H", 0)
    expect(guest.dialog).to_contain_text("You win the match!")
    for other in (host, watcher):
        expect(other.dialog).to_contain_text("Owl wins the match.")
    expect(guest.button("Rematch")).to_have_count(0)

    host.press("Rematch")
    for player in (host, guest):
        expect(player.page.locator("#hand button")).to_have_count(20)
    expect(watcher.seat(1).get_by_role("img", name="20 cards")).to_be_visible()
    for player in (host, guest, watcher):
        assert match.view()["rematch_id"] in player.page.url


def test_a_typed_code_in_a_second_tab_then_bots_leaving_and_ending(api, player, new_player):
    host = player.visit()
    match = host.start(api, "life-after-death", "friends", name="Fox")
    guest = new_player(beside=host).join_by_typing("AAAA AAAA")
    expect(guest.page.locator(".refusal")).to_contain_text("code")
    guest.join_by_typing(host.page.locator(".join-code b").inner_text().lower())
    expect(guest.page.get_by_role("heading", level=2)).to_have_text("Waiting for 2 more players")

    host.page.get_by_label("Easy").check()
    host.press("Fill the seats with bots, and start")
    expect(guest.page.locator(".bottom #seat-1")).to_be_visible()
    host.page.reload()
    expect(host.page.locator(".bottom #seat-0")).to_be_visible()
    assert [seat["level"] for seat in match.view()["seats"]] == [None, None, "easy", "easy"]

    for step in ("Menu", "Leave the match", "Leave the match"):
        guest.press(step)
    expect(guest.button("Deal the cards")).to_be_visible()
    expect(host.seat(1).get_by_role("img", name="Bot: Medium")).to_be_visible()
    for step in ("Menu", "End the match", "End the match"):
        host.press(step)
    expect(host.status).to_have_text("The host has ended the match.")


def test_a_host_replaces_an_absent_friend_who_then_watches(api, borrow_player):
    host = borrow_player().visit()
    host.page.get_by_label("Seats").select_option("2")
    match = host.start(api, "friends")
    guest = borrow_player().join(match.join_code, "Owl")
    expect(host.seat(1)).to_contain_text("Owl")
    for step in ("Menu", "Replace with a bot: Owl", "Replace with a bot: Owl"):
        host.press(step)
    expect(guest.page.get_by_role("heading", level=1)).to_contain_text("Watching")
    assert guest.cards() == []


def test_watching_bots(api, player):
    match = player.visit().start(api, "life-after-death", "watch", "easy")
    assert player.column("Total") == ok(match.get("watch", "/scores"))["totals"]
    player.press("Next deal")
    expect(player.dialog).to_contain_text("Deal by deal")
    assert player.column("Total") == ok(match.get("watch", "/scores"))["totals"]


def test_a_name_full_of_markup_stays_text(api, borrow_player, new_player):
    seats = [{"kind": "open"}] + [{"kind": "player"}] * 2 + [{"kind": "open"}]
    position = last_to_play("9C", "", "", "")
    match = practice(api, position, seats=seats, options={"max_deals": 1})
    player = new_player(size=PHONE, pace="fast").join(match.join_code, MARKUP)
    watcher = borrow_player()
    expect(player.page.locator(".chairs")).to_contain_text(MARKUP)
    match.join()
    expect(watcher.sit(match, "watch").status).to_have_text(f"{MARKUP} is on turn.")
    player.wait_for_turn()
    player.tap(player.card("9C"))

    expect(watcher.dialog).to_contain_text(f"{MARKUP} wins the match.")
    for place in (player.seat(0), player.log, player.dialog, player.page.locator(".last-trick")):
        expect(place).to_contain_text(MARKUP)
    for page in (player.page, watcher.page):
        expect(page.locator("img")).to_have_count(0)
    assert player.page.evaluate("document.documentElement.scrollWidth") == PHONE[0]
