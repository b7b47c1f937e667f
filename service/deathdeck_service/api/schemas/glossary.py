"""What the members of the contract's open sets mean: event types, error codes and reasons."""

from deathdeck.refusals import REFUSALS
from deathdeck_service.problems import STATUSES

EVENTS = {
    "match_created": "The match exists.",
    "seat_joined": "A player called `name` took the seat.",
    "seat_left": "The player called `name` left the seat.",
    "bot_seated": "A bot of this `level` took the seat.",
    "token_replaced": "The host issued a new token for the seat, and so could see its hand.",
    "deal_started": "The seat dealt deal number `deal`.",
    "dealt": "The seat was dealt `count` cards. Only it sees `cards`.",
    "turned_up": "`card` started `pile`.",
    "discarded": "The seat discarded `card` (L3).",
    "turn_started": "The seat is on turn.",
    "timed_out": "The seat ran out of time, and a bot plays the rest of its turn.",
    "played": "The seat played `card`; in a Joker game on `pile`, with any `suit` or `reverse`.",
    "drew": "The seat drew `count` cards. Only it sees `cards`.",
    "penalty_raised": "The seat raised the penalty on `pile` to `penalty` cards.",
    "took": "The seat took `count` cards for the penalty on `pile`. Only it sees `cards`.",
    "skipped": "An Ace skipped the seat (D13).",
    "reversed": "The seat's Ten changed the direction of play to `direction`.",
    "pile_killed": "The seat's Joker killed `pile`.",
    "left_bare": "The seat could not cover its Jack or King on `pile` (D12).",
    "knocked": "The seat knocked.",
    "knock_missed": "The seat could have knocked, and did not.",
    "passed": "The seat passed the rest of its turn (D5).",
    "hands_passed": "The seat's 3♦ sent every hand to the right (T3).",
    "hand_received": "The seat's hand is now another, of `count` cards. Only it sees `cards`.",
    "stock_refilled": "`count` cards went from the piles into the stock (T4).",
    "went_out": "The seat went out.",
    "laid_down": "The seat showed two Jokers (D16).",
    "judgement_day": "The seat played the Angel (L5).",
    "trick_won": "The seat took `cards` for `points`, which include its `combination`'s `bonus`.",
    "deal_ended": "Deal number `deal` ended with `result`, which makes the match's `totals`.",
    "match_ended": "The match is finished, and has `winners`.",
    "match_abandoned": "The host ended the match.",
    "rematch_started": "The host started the match `rematch_id`, which the same tokens open.",
}

CODES = {
    "malformed_json": "The body is not JSON.",
    "bad_request": "The request is not sound HTTP.",
    "unauthorized": "The token, ticket or key is missing, wrong or revoked.",
    "forbidden": "The token or key is good, but may not do this.",
    "not_found": "There is no such path, game, match, seat or join code.",
    "method_not_allowed": "The path does not take this method; `Allow` lists those that it does.",
    "illegal_move": "The rules forbid the move; see `reason` and `rule`.",
    "stale_version": "The match has changed, and is now at `version`.",
    "wrong_status": "The match is not at a stage that allows this.",
    "idempotency_conflict": "The `Idempotency-Key` was used for another request.",
    "match_full": "No seat is open.",
    "too_large": "The body is too large. With 414 it is the URL, and with 431 the headers.",
    "unsupported_media_type": "The body is not uncompressed `application/json`.",
    "invalid_request": "A field or parameter is wrong; see `errors`.",
    "rate_limited": "A limit was reached. Send the request again after `Retry-After` seconds.",
    "internal_error": "The server has a fault. Its log has the answer's `X-Request-ID`.",
    "unavailable": "Send the request again after `Retry-After`, with the same `Idempotency-Key`.",
}


def _listed(opening: str, entries: list[str]) -> str:
    return "\n- ".join([f"{opening}\n", *entries])


ABOUT_EVENTS = _listed(
    "What happened. More types may come.",
    [f"`{kind}`: {meaning}" for kind, meaning in EVENTS.items()],
)
ABOUT_CODES = _listed(
    "A stable code. Each response lists those that it can have. More may come.",
    [f"`{code}` ({STATUSES[code]}): {meaning}" for code, meaning in CODES.items()],
)
ABOUT_REASONS = _listed(
    "For `illegal_move`: a stable code, here with its usual rule. More may come.",
    [f"`{reason}` ({rule}): {sentence}" for reason, (rule, sentence) in REFUSALS.items()],
)
