"""`keys`: the keys and the webhooks of apps."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from deathdeck_service.cli.flags import default_data_dir, flags
from deathdeck_service.clock import rfc3339
from deathdeck_service.matches import tokens, webhooks
from deathdeck_service.problems import CommandError
from deathdeck_service.runtime.private_redis import private_redis, running_url
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from deathdeck_service.store.errors import REDIS_ERRORS, reason_for

_which_redis = flags("redis_url", "data_dir", "allow_data_loss")


@contextmanager
def _store(
    redis_url: str | None, data_dir: Path | None, allow_data_loss: bool | None
) -> Iterator[Store]:
    """Without a URL, uses the Redis of `deathdeck serve`, and starts it if it is not running."""
    with ExitStack() as stack:
        folder = data_dir or default_data_dir()
        url = redis_url or running_url(folder) or stack.enter_context(private_redis(folder))[1]
        try:
            settings = Settings(redis_url=url, allow_data_loss=bool(allow_data_loss))
            yield Store(settings, for_operator=True)
        except REDIS_ERRORS as error:
            why = reason_for(error) or type(error).__name__
            raise CommandError(f"Redis did not answer ({why.rstrip('.')}).") from None


@click.group()
def keys() -> None:
    """Make, list and revoke app keys. Once any key exists, keys are required."""


@keys.command()
@click.argument("app")
@click.option(
    "--publishable",
    is_flag=True,
    envvar="DEATHDECK_PUBLISHABLE",
    help="A key for phones and pages: it creates matches and uses the referee, and nothing else.",
)
@_which_redis
def create(app: str, publishable: bool, **where: Any) -> None:
    """Make a key for APP and print it. It cannot be shown again."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}", app):
        raise CommandError("An app's name is 1 to 40 letters, digits, dots, dashes or underscores.")
    secret = tokens.new_token(tokens.PUBLISHABLE_KEY if publishable else tokens.SECRET_KEY)
    with _store(**where) as store:
        store.apps.ensure_webhook_secret(app, tokens.new_webhook_secret())
        key = store.apps.add_key(tokens.digest(secret), app, publishable=publishable)
    click.echo(f"Made key {key.id} for {app}. Keep it now; only its hash is stored.", err=True)
    click.echo(secret)


@keys.command("list")
@_which_redis
def list_keys(**where: Any) -> None:
    """Print each key's id, app, kind, time of creation and state, separated by tabs."""
    with _store(**where) as store:
        for key in store.apps.all_keys():
            kind = "publishable" if key.publishable else "secret"
            state = "revoked" if key.revoked else "active"
            click.echo("\t".join((key.id, key.app, kind, rfc3339(key.created_at), state)))


@keys.command()
@click.argument("key_id")
@_which_redis
def revoke(key_id: str, **where: Any) -> None:
    """Revoke a key, given its id or the key itself. Its app's matches play on."""
    with _store(**where) as store:
        given = tokens.digest(key_id)
        key = next(
            (key for key in store.apps.all_keys() if key.id == key_id or key.hash == given), None
        )
        if key is None:
            raise CommandError("There is no such key; `deathdeck keys list` shows the ids.")
        store.apps.revoke_key(key.hash)
    click.echo(f"Revoked key {key.id} of {key.app}.", err=True)


def _need_app(store: Store, app: str) -> None:
    if not store.apps.webhook_secrets(app):
        raise CommandError("There is no such app; `deathdeck keys create` makes one.")


@keys.command()
@click.argument("app")
@click.argument("url", required=False)
@click.option(
    "--events",
    multiple=True,
    envvar="DEATHDECK_EVENTS",
    help=f"Any of {', '.join(webhooks.EVENTS)}. By default, the first three.",
)
@click.option("--off", is_flag=True, envvar="DEATHDECK_OFF", help="Remove the webhook.")
@_which_redis
def webhook(app: str, url: str | None, events: tuple[str, ...], off: bool, **where: Any) -> None:
    """Send the webhooks of all of APP's matches to URL. With no URL, print what is set."""
    chosen = list(dict.fromkeys(" ".join(events).replace(",", " ").split()))
    if unknown := set(chosen) - set(webhooks.EVENTS):
        raise CommandError(f"No event is called {min(unknown)}: {', '.join(webhooks.EVENTS)}.")
    if (off and url) or (chosen and not url):
        raise CommandError("Give a URL with or without --events, or else --off.")
    if url and not (webhooks.hosts_of(url) and len(url) <= webhooks.MAX_URL):
        raise CommandError(
            f"Give an http(s) URL with no login, of at most {webhooks.MAX_URL} characters."
        )
    with _store(**where) as store:
        _need_app(store, app)
        if url:
            store.apps.set_webhook(
                app, {"url": url, "events": chosen or list(webhooks.USUAL_EVENTS)}
            )
            store.receivers.resume(app, url)
            host = min(webhooks.hosts_of(url))
            click.echo(f"The API and the workers need {host} in --webhook-hosts.", err=True)
        elif off:
            store.apps.set_webhook(app, None)
        if hook := store.apps.webhook(app):
            click.echo(f"{hook['url']}\t{','.join(hook['events'])}")
            if store.receivers.is_stopped(app, hook["url"]):
                click.echo("It answered 410, and gets nothing until it is set again.", err=True)


@keys.command("webhook-secret")
@click.argument("app")
@click.option(
    "--rotate",
    is_flag=True,
    envvar="DEATHDECK_ROTATE",
    help="Replace it first. The old one signs too for a day.",
)
@_which_redis
def webhook_secret(app: str, rotate: bool, **where: Any) -> None:
    """Print the secret that signs APP's webhooks."""
    with _store(**where) as store:
        _need_app(store, app)
        if rotate:
            store.apps.replace_webhook_secret(app, tokens.new_webhook_secret())
        click.echo(store.apps.webhook_secrets(app)[0])
