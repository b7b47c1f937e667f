"""Opens the data for a command."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from deathdeck_service.cli.flags import default_data_dir, flags
from deathdeck_service.core import Core
from deathdeck_service.problems import CommandError
from deathdeck_service.runtime.private_redis import private_redis, running_url
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from deathdeck_service.store.errors import REDIS_ERRORS, reason_for

which_redis = flags("redis_url", "data_dir", "allow_data_loss")


@contextmanager
def open_core(
    redis_url: str | None, data_dir: Path | None, allow_data_loss: bool | None
) -> Iterator[Core]:
    """Connects to the URL, or else to the Redis of `deathdeck serve`, which it may start."""
    with ExitStack() as stack:
        folder = data_dir or default_data_dir()
        url = redis_url or running_url(folder) or stack.enter_context(private_redis(folder))[1]
        settings = Settings(redis_url=url, allow_data_loss=bool(allow_data_loss))
        try:
            yield Core(settings, Store(settings, for_operator=True))
        except REDIS_ERRORS as error:
            why = reason_for(error) or type(error).__name__
            raise CommandError(f"Redis did not answer ({why.rstrip('.')}).") from None
