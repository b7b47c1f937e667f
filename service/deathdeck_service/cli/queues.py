"""`queues`: the background work that is waiting, and the work that keeps failing."""

import hashlib
from collections.abc import Iterator
from typing import Any

import click

from deathdeck_service.cli.stores import open_core, which_redis
from deathdeck_service.clock import rfc3339
from deathdeck_service.core import Core
from deathdeck_service.problems import CommandError
from deathdeck_service.store.keyspace import id_in
from deathdeck_service.store.leased_queue import Failure, LeasedQueue


@click.group()
def queues() -> None:
    """Inspect background work, and retry or discard what keeps failing."""


@queues.command("list")
@which_redis
def list_queues(**where: Any) -> None:
    """Print each queue's name and its waiting, due and failed counts, separated by tabs."""
    with open_core(**where) as core:
        for queue in core.queues:
            stats = queue.stats()
            click.echo(f"{queue.name}\t{stats.total}\t{stats.due}\t{stats.failed}")


def _failures(core: Core, which: str) -> Iterator[tuple[str, LeasedQueue, Failure]]:
    """Yields the failures that `which` selects: `all`, a queue's name or a failure's id."""
    found = False
    for queue in core.queues:
        for failure in queue.failures():
            failure_id = hashlib.sha256(f"{queue.name} {failure.entry}".encode()).hexdigest()[:12]
            if which in ("all", queue.name, failure_id):
                found = True
                yield failure_id, queue, failure
    if not found and which not in ("all", *(queue.name for queue in core.queues)):
        raise CommandError("There is no such queue or failure; see `deathdeck queues failed`.")


@queues.command()
@click.argument("which", default="all")
@which_redis
def failed(which: str, **where: Any) -> None:
    """Print each failure's id, queue, time, match or player, and reason, separated by tabs."""
    with open_core(**where) as core:
        for failure_id, queue, (_, entry, reason, at) in _failures(core, which):
            click.echo(
                "\t".join((failure_id, queue.name, rfc3339(at), id_in(entry) or "-", reason))
            )


def _resolve(which: str, where: dict[str, Any], *, retry: bool) -> None:
    with open_core(**where) as core:
        failures = list(_failures(core, which))
        for _, queue, failure in failures:
            queue.resolve(failure, retry=retry)
    click.echo(f"{'Queued again' if retry else 'Discarded'}: {len(failures)}.", err=True)


@queues.command()
@click.argument("which", default="all")
@which_redis
def retry(which: str, **where: Any) -> None:
    """Queue failed work again. WHICH is a failure's id, a queue's name or `all`."""
    _resolve(which, where, retry=True)


@queues.command()
@click.argument("which")
@which_redis
def discard(which: str, **where: Any) -> None:
    """Give up on failed work. WHICH is a failure's id, a queue's name or `all`."""
    _resolve(which, where, retry=False)
