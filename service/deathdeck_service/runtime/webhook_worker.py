"""The process that sends webhooks. Under gevent, a try can be cut off wherever it stands."""

from gevent import get_hub, monkey  # type: ignore[import-untyped]

_NAME_LOOK_UPS = 256
"""At once. With gevent's ten, one receiver's slow name server would hold up all others."""


def run() -> None:
    monkey.patch_all()
    get_hub().threadpool.maxsize = _NAME_LOOK_UPS

    from deathdeck_service import logs
    from deathdeck_service.jobs.webhooks import Courier
    from deathdeck_service.runtime.supervisor import inherited_settings
    from deathdeck_service.store import Store

    settings = inherited_settings()
    logs.configure(settings.log_level)
    store = Store(settings)
    store.start_monitor()
    Courier(store, settings).keep_sending()


if __name__ == "__main__":
    run()
