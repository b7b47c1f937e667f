"""Idempotency keys, and the receipts that let a repeated request get its first answer."""

import base64
import hashlib
import os
import zlib

import orjson
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from deathdeck.reading import Json
from deathdeck_service.problems import Problem
from deathdeck_service.store.keys import BUCKETS

_NONCE_BYTES = 12


class RetryKey:
    """An `Idempotency-Key` within its scope: a token, an app's key or nothing."""

    def __init__(self, scope: str, key: str, request: object) -> None:
        self._secret = orjson.dumps([scope, key])
        self.hash = self._derive(b"name").hex()[:32]
        # Keyed, or a dump would let someone try join codes against it.
        asked = orjson.dumps(request, option=orjson.OPT_SORT_KEYS)
        self._request = self._derive(b"request" + asked).hex()[:16]

    def _derive(self, purpose: bytes) -> bytes:
        return hashlib.sha256(self._secret + purpose).digest()

    @property
    def bucket(self) -> str:
        return BUCKETS[int(self.hash, 16) % len(BUCKETS)]

    def receipt(self, **facts: object) -> Json:
        return {"request": self._request, **facts}

    def sealed_receipt(self, answer: Json) -> Json:
        """For an answer that holds tokens: only someone with the key can open it."""
        nonce = os.urandom(_NONCE_BYTES)
        plain = zlib.compress(orjson.dumps(answer))
        sealed = AESGCM(self._derive(b"seal")).encrypt(nonce, plain, None)
        return self.receipt(sealed=base64.b64encode(nonce + sealed).decode())

    def check(self, receipt: Json) -> None:
        if receipt["request"] != self._request:
            detail = "That Idempotency-Key was used for a different request."
            raise Problem("idempotency_conflict", detail)

    def unseal(self, receipt: Json) -> Json:
        self.check(receipt)
        sealed = base64.b64decode(receipt["sealed"])
        nonce, sealed = sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:]
        plain = AESGCM(self._derive(b"seal")).decrypt(nonce, sealed, None)
        answer: Json = orjson.loads(zlib.decompress(plain))
        return answer
