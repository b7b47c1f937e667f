"""Ids, tokens, join codes and tickets. Only hashes of the secret ones are stored."""

import base64
import hashlib
import hmac
import re
import secrets

from deathdeck_service.store.keyspace import BUCKETS

SEAT, HOST, WATCH, TICKET = "dds_", "ddh_", "ddw_", "ddt_"
SECRET_KEY, PUBLISHABLE_KEY = "ddk_", "ddp_"
"""Prefixes, by which people and secret scanners can tell them apart."""

TICKET_SECONDS = 60
MATCH_ID = re.compile(f"[{BUCKETS}]{{20}}")
_JOIN_CODE = re.compile(f"[{BUCKETS}]{{8}}")


def digest(secret: str) -> str:
    """A plain hash is enough for secrets that are long and random."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def new_token(prefix: str) -> str:
    return prefix + secrets.token_hex(20)


def new_webhook_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def _letters(count: int) -> str:
    return "".join(secrets.choice(BUCKETS) for _ in range(count))


def new_match_id(bucket: str | None = None) -> str:
    return (bucket or _letters(1)) + _letters(19)


def new_join_code(match_id: str) -> str:
    return (match_id[0] + _letters(7)).upper()


def read_join_code(typed: str) -> str | None:
    """The code in lower case, without the spaces and dashes that people add."""
    code = re.sub(r"[\s\u200b\ufeff-]", "", typed).lower()
    return code if _JOIN_CODE.fullmatch(code) else None


def new_ticket(match_id: str, token_hash: str, expires: int) -> str:
    """Signed with the token's hash: nothing is stored, and it dies with the token."""
    mac = hmac.digest(token_hash.encode(), f"{match_id}.{expires}".encode(), "sha256")
    return f"{TICKET}{expires}.{mac[:20].hex()}"


def ticket_holder(ticket: str, match_id: str, token_hashes: list[str], now: int) -> str | None:
    """The hash of the token that a live ticket stands for. Times are in seconds."""
    form = re.fullmatch(TICKET + r"([0-9]{1,12})\.[0-9a-f]{40}", ticket)
    if form and int(form[1]) >= now:
        for token_hash in token_hashes:
            if hmac.compare_digest(ticket, new_ticket(match_id, token_hash, int(form[1]))):
                return token_hash
    return None
