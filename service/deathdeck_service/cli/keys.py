"""`keys`: the keys and the webhooks of apps."""

import re
from typing import Any

import click

from deathdeck_service.cli.stores import open_core, which_redis
from deathdeck_service.clock import now_ms, rfc3339
from deathdeck_service.matches import tokens
from deathdeck_service.models.apps import ApiKey, AppWebhook
from deathdeck_service.problems import CommandError
from deathdeck_service.store import Store
from deathdeck_service.webhooks import handler as webhooks
from deathdeck_service.webhooks.hosts import MAX_URL, hosts_of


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
@which_redis
def create(app: str, publishable: bool, **where: Any) -> None:
    """Make a key for APP and print it. It cannot be shown again."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}", app):
        raise CommandError("An app's name is 1 to 40 letters, digits, dots, dashes or underscores.")
    secret = tokens.new_token(tokens.PUBLISHABLE_KEY if publishable else tokens.SECRET_KEY)
    with open_core(**where) as core:
        core.store.apps.ensure_webhook_secret(app, tokens.new_webhook_secret())
        key = ApiKey(tokens.digest(secret), app, publishable, now_ms())
        core.store.apps.save_key(key)
    click.echo(f"Made key {key.id} for {app}. Keep it now; only its hash is stored.", err=True)
    click.echo(secret)


@keys.command("list")
@which_redis
def list_keys(**where: Any) -> None:
    """Print each key's id, app, kind, time of creation and state, separated by tabs."""
    with open_core(**where) as core:
        for key in core.store.apps.all_keys():
            kind = "publishable" if key.publishable else "secret"
            state = "revoked" if key.revoked else "active"
            click.echo("\t".join((key.id, key.app, kind, rfc3339(key.created_at), state)))


@keys.command()
@click.argument("key_id")
@which_redis
def revoke(key_id: str, **where: Any) -> None:
    """Revoke a key, given its id or the key itself. Its app's matches play on."""
    with open_core(**where) as core:
        given, known = tokens.digest(key_id), core.store.apps.all_keys()
        key = next((key for key in known if key.id == key_id or key.hash == given), None)
        if key is None:
            raise CommandError("There is no such key; `deathdeck keys list` shows the ids.")
        key.revoked = True
        core.store.apps.save_key(key)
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
    help=f"Any of {', '.join(webhooks.APP_EVENTS)}. By default, the first three and the last.",
)
@click.option("--off", is_flag=True, envvar="DEATHDECK_OFF", help="Remove the webhook.")
@which_redis
def webhook(app: str, url: str | None, events: tuple[str, ...], off: bool, **where: Any) -> None:
    """Send the webhooks of all of APP's matches to URL. With no URL, print what is set."""
    chosen = list(dict.fromkeys(" ".join(events).replace(",", " ").split()))
    if unknown := set(chosen) - set(webhooks.APP_EVENTS):
        raise CommandError(f"No event is called {min(unknown)}: {', '.join(webhooks.APP_EVENTS)}.")
    if (off and url) or (chosen and not url):
        raise CommandError("Give a URL with or without --events, or else --off.")
    if url and not (hosts_of(url) and len(url) <= MAX_URL):
        raise CommandError(f"Give an http(s) URL with no login, of at most {MAX_URL} characters.")
    with open_core(**where) as core:
        _need_app(core.store, app)
        if url:
            core.store.apps.set_webhook(
                app, AppWebhook(url, chosen or [*webhooks.DEFAULT_EVENTS, webhooks.REPORTED])
            )
            core.receivers.resume(app, url)
            host = min(hosts_of(url))
            click.echo(f"The API and the workers need {host} in --webhook-hosts.", err=True)
        elif off:
            core.store.apps.set_webhook(app, None)
        if hook := core.store.apps.webhook(app):
            click.echo(f"{hook.url}\t{','.join(hook.events)}")
            if core.receivers.is_stopped(app, hook.url):
                click.echo("It answered 410, and gets nothing until it is set again.", err=True)


@keys.command("webhook-secret")
@click.argument("app")
@click.option(
    "--rotate",
    is_flag=True,
    envvar="DEATHDECK_ROTATE",
    help="Replace it first. The old one signs too for a day.",
)
@which_redis
def webhook_secret(app: str, rotate: bool, **where: Any) -> None:
    """Print the secret that signs APP's webhooks."""
    with open_core(**where) as core:
        _need_app(core.store, app)
        if rotate:
            core.store.apps.replace_webhook_secret(app, tokens.new_webhook_secret())
        click.echo(core.store.apps.webhook_secrets(app)[0])
