"""What one player tells the app about another."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict

from deathdeck_service.clock import rfc3339
from deathdeck_service.models.codec import Codec

Reason = Literal["name", "cheating", "abuse", "other"]


class Report(Struct):
    id: str
    player_id: str
    reporter_id: str
    reason: Reason
    name: str
    match_id: str | None
    note: str | None
    created_at: int

    def show(self) -> dict[str, object]:
        return asdict(self) | {"created_at": rfc3339(self.created_at)}


REPORT = Codec(Report)
