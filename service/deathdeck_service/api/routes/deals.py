"""Looking back at a deal that has ended."""

from flask import Response, jsonify

from deathdeck_service.api.access import Access
from deathdeck_service.api.auth import requires
from deathdeck_service.api.blueprint import Blueprint, problems
from deathdeck_service.api.context import current_caller
from deathdeck_service.api.match_access import OpenMatch
from deathdeck_service.api.schemas import deals as schemas
from deathdeck_service.api.services import services
from deathdeck_service.matches.deals import ended_deal
from deathdeck_service.matches.reviews import ask_review

blp = Blueprint(
    "deals",
    __name__,
    url_prefix="/v1/matches",
    description="Looking back at a deal that has ended.",
)


@blp.get("/<match_id>/deals/<int:deal>")
@requires(Access.TOKEN)
@blp.arguments(schemas.DealQuery, location="query", as_kwargs=True)
@blp.response(200, schemas.EndedDeal)
@problems("wrong_status")
def get_deal(match: OpenMatch, deal: int, through: int = 0) -> Response:
    """Read a deal that has ended

    It shows every card of that deal and nothing of a later one, whatever became of the match.
    """
    return jsonify(ended_deal(services().store.matches, match.hosted, deal).page(through))


@blp.post("/<match_id>/deals/<int:deal>/review")
@requires(Access.TOKEN)
@blp.response(200, schemas.Review)
@problems("forbidden", "wrong_status")
def review_deal(match: OpenMatch, deal: int) -> dict[str, object]:
    """Review your choices in a deal that has ended

    For a seat, even after it has left or resigned. Each choice is judged by what the seat knew
    then. The request waits briefly for a worker. Asking again starts no second review.
    """
    hosted = match.hosted
    seat = hosted.seat_held_by(current_caller().credential)
    with match.wait(for_changes=False) as waiter:
        review = ask_review(services().store, waiter, hosted, deal, seat)
    if review.ready:
        return {"status": "ready", "choices": review.choices}
    return {"status": "thinking", "choices": []}
