"""Sends webhooks, signed as the Standard Webhooks specification says."""

import random
import threading
from datetime import UTC, datetime

import orjson
import urllib3
from standardwebhooks import Webhook

from deathdeck_service import VERSION
from deathdeck_service.clock import now_ms
from deathdeck_service.logs import warn
from deathdeck_service.matches.webhooks import may_call
from deathdeck_service.problems import IN_UTF_8
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from deathdeck_service.store.connection import REDIS_ERRORS
from deathdeck_service.store.values import WEBHOOK, PendingWebhook, WebhookJob

BACK_OFF_SECONDS = (1, 5, 30, 120, 600, 1800, 3600, 7200, 14400, 28800, 43200)
TIMEOUT_SECONDS = 5
_AT_ONCE = 64
_AT_ONCE_PER_APP = 16


class WebhookJobs:
    """A job only starts the sending, so that a slow receiver holds up no other.

    The outbox keeps a webhook until its receiver has accepted it, so that loses nothing.
    """

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        self._http = urllib3.PoolManager(timeout=TIMEOUT_SECONDS, retries=False)
        self._room = threading.Semaphore(_AT_ONCE)
        self._room_of: dict[str | None, threading.Semaphore] = {}

    def webhook(self, payload: WebhookJob) -> None:
        bucket, stored = payload["bucket"], payload["webhook"]
        webhook = WEBHOOK.decode(stored)
        room = self._room_of.setdefault(webhook["app"], threading.Semaphore(_AT_ONCE_PER_APP))
        if not room.acquire(blocking=False):
            self._store.schedule.retry_webhook(bucket, stored, webhook, now_ms() + 500)
            return
        self._room.acquire()
        threading.Thread(target=self._attempt, args=(bucket, stored, room), daemon=True).start()

    def _attempt(self, bucket: str, stored: str, room: threading.Semaphore) -> None:
        schedule, webhook = self._store.schedule, WEBHOOK.decode(stored)
        try:
            outcome = self._send(webhook)
            if outcome != "delivered":
                warn("a webhook failed", webhook_id=webhook["id"], outcome=outcome)
            if outcome in ("delivered", "410") or webhook["attempt"] >= len(BACK_OFF_SECONDS):
                schedule.forget_webhook(bucket, stored)
                tally = "delivered" if outcome == "delivered" else "dropped"
            else:
                pause = BACK_OFF_SECONDS[webhook["attempt"]] * random.uniform(1000, 1200)
                webhook["attempt"] += 1
                schedule.retry_webhook(bucket, stored, webhook, now_ms() + round(pause))
                tally = "retried"
            self._store.counters.tally({f"webhooks:{tally}": 1})
        except REDIS_ERRORS as error:
            warn("could not update the outbox", error)
        finally:
            room.release()
            self._room.release()

    def _send(self, webhook: PendingWebhook) -> str:
        """`delivered`, or what went wrong."""
        if not may_call(webhook["url"], self._settings.webhook_hosts):
            return "host not allowed"
        app = webhook["app"]
        secret = self._store.apps.webhook_secret(app) if app else self._settings.webhook_secret
        if secret is None:
            return "no secret"
        body, now = orjson.dumps(webhook["body"]), datetime.now(UTC)
        headers = {
            "content-type": "application/json" + IN_UTF_8,
            "user-agent": f"Deathdeck/{VERSION}",
            "webhook-id": webhook["id"],
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Webhook(secret).sign(webhook["id"], now, body.decode()),
        }
        try:
            reply = self._http.request(
                "POST",
                webhook["url"],
                body=body,
                headers=headers,
                redirect=False,
                preload_content=False,  # the reply's body could be endless
            )
        except urllib3.exceptions.HTTPError as error:
            return type(error).__name__
        reply.close()
        return "delivered" if 200 <= reply.status < 300 else str(reply.status)
