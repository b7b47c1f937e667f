"""No card is played that the player did not choose, by finger or by key."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.client import bot, ok
from tests.support.positions import piles, tricks
from tests.table.player import PHONE, centre, not_in_firefox
from tests.table.positions import CROWDED, TENS, practice, short_deal

_WATCH_FOCUS = """() => {
  window.strays = 0;
  new MutationObserver(() => (strays += document.activeElement === document.body))
    .observe(document.querySelector(".table"), { attributeFilter: ["data-version"] });
}"""


def test_a_second_tap_puts_any_card_back(api, player):
    for position, cards in (
        (piles("9H 7S", "5C"), ["9H", "7S"]),
        (tricks("8C", "2C", "3C", "4C", discards=TENS), ["8C"]),
    ):
        player.sit(practice(api, position))
        for card in cards:
            for picked in ([card], []):
                player.tap(player.card(card))
                assert player.cards('[aria-pressed="true"]') == picked
    assert player.posts("/moves") == []


def test_a_raised_card_takes_no_tap_from_the_row_above(api, borrow_player):
    player = borrow_player(PHONE).sit(practice(api, CROWDED))
    player.tap(player.card("5H"))
    box = player.card("5H").bounding_box()
    player.page.mouse.click(box["x"] + 10, box["y"] - 4)
    assert player.cards('[aria-pressed="true"]') not in ([], ["5H"])


def test_a_hint_ends_when_another_card_is_picked_and_never_skips_a_warning(api, player):
    match = practice(api, piles("XX XX 9H 9S", "5C"))
    hints = [{"type": "lay_down"}, {"type": "play", "card": "9H", "pile": 0}]
    answer = {"status": "ready", "version": match.view()["version"]}
    player.page.route("**/hint", lambda route: route.fulfill(json=answer | {"move": hints.pop()}))
    player.sit(match).press("Hint")
    expect(player.status).to_have_text("Hint: 9♥ on pile 1.")
    player.tap(player.card("9S"))
    expect(player.button("Do that")).to_have_count(0)

    player.press("Hint")
    player.press("Do that")
    expect(player.dialog).to_contain_text("every hand is scored")
    assert player.posts("/moves") == []


@not_in_firefox
def test_a_double_tap_moves_once(api, new_player):
    """The first tap draws, and puts Pass under the finger."""
    player = new_player(size=PHONE).sit(practice(api, piles("9C 9C 5C", "5H", stock="AC")))
    x, y = centre(player.button("Draw"))
    devtools = player.page.context.new_cdp_session(player.page)

    def tap_at(second):
        """The page sees this time, so a slow machine cannot stretch the double tap."""
        tap = {"x": x, "y": y, "button": "left", "clickCount": 1, "timestamp": now + second}
        for kind in ("mousePressed", "mouseReleased"):
            devtools.send("Input.dispatchMouseEvent", {"type": kind, **tap})

    now = player.page.evaluate("Date.now() / 1000")
    tap_at(0)
    expect(player.button("Pass")).to_be_visible()
    tap_at(0.2)
    player.wait_for_turn()
    assert len(player.posts("/moves")) == 1
    tap_at(1)
    expect(player.log).to_contain_text("Fox passes.")


def test_taps_while_a_move_is_on_its_way_do_nothing(api, player):
    match = practice(api, tricks("8C 9C", "2C 2S", "3C 3S", "4C 4S", discards=TENS))
    held = []
    player.sit(match).page.route("**/moves", lambda route: held.append(route))
    player.play("8C")
    player.tap(player.card("9C"))
    expect(player.page.locator("#hand")).to_have_attribute("aria-busy", "true")
    [move] = held
    move.continue_()
    expect(player.status).to_have_text("Owl is on turn.")
    assert player.cards() == ["9C"]


def presser(player):
    def press(key, then):
        player.page.keyboard.press(key)
        expect(player.page.locator(":focus")).to_have_accessible_name(re.compile(then))

    return press


def test_a_turn_by_keyboard_alone(api, player):
    match = practice(api, piles("4C 8C 5D 9S", "5C"))
    press = presser(player.sit(match))
    press("ArrowRight", "^Four of clubs$")
    press("ArrowDown", "Eight of clubs, playable")
    press("Enter", "Pile 1.*fits here")
    press("Escape", "Eight of clubs")
    press("Enter", "Pile 1")
    press("Enter", "clubs")
    press("ArrowRight", "diamonds")
    press("Enter", "Your hand: 3 cards")
    for card, key in (("Five of diamonds", "Enter"), ("Nine of spades", "2")):
        player.wait_for_turn()
        press("Enter", "Your hand")
        press("ArrowDown", card)
        press("Space", "fits here")
        press(key, "Your hand")
    player.wait_for_turn()
    press("ArrowDown", "^Knock$")
    press("Enter", "Your hand")
    expect(player.status).to_have_text("Owl is on turn.")
    assert match.view()["table"]["piles"][0]["suit"] == "D"


def test_neither_a_new_turn_nor_a_hint_nor_a_reload_moves_the_focus_onto_a_card(api, player):
    match = practice(api, tricks("8C 9C", "2C 2S", "3C 3S", "4C 4S", discards=TENS, turn=3))
    press, focused = presser(player.sit(match)), player.page.locator(":focus")
    press("End", "Nine of clubs")
    ok(match.move(3, {"type": "play", "card": "4C"}))
    expect(focused).to_have_accessible_name("Nine of clubs, playable")

    player.button("Hint").focus()
    press("Enter", "^Hint$")
    expect(player.button("Do that")).to_be_visible()
    expect(focused).to_have_accessible_name("Hint")
    player.page.reload()
    expect(focused).to_have_id("hand")
    assert player.posts("/moves") == []


@pytest.mark.parametrize("game", ["death-joker", "life-after-death"])
def test_the_focus_through_a_whole_deal(api, player, game):
    seats = [{"kind": "player"}, bot(), bot(), bot()]
    match = api.create(game, seats, position=short_deal(api, game), seed="keys", auto_deal=False)
    page = player.sit(match).page
    page.evaluate(_WATCH_FOCUS)
    while player.may_move():
        expect(page.locator(":focus")).to_have_id("hand")
        version = page.locator(".table").get_attribute("data-version")
        page.keyboard.press("ArrowDown")
        [chosen] = player.cards(":focus") or [None]
        for _ in range(3):  # a card, its place and a suit, at most
            if not page.locator("#hand:focus, dialog").count():
                expect(page.locator(":focus")).to_have_class(re.compile("lit|primary|choice|take"))
                page.keyboard.press("Enter")
        page.locator(f'.table:not([data-version="{version}"])').wait_for()
        made = [event for event in match.events(after=int(version)) if event["seat"] == 0]
        assert made[0].get("card") == chosen
    assert len(player.posts("/moves")) > 3
    assert page.evaluate("strays") == 0
    page.keyboard.press("Escape")
    expect(page.locator(".table :focus")).to_have_count(1)
