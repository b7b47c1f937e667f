"""Writes openapi.json from the code. Run it with `make contract`."""

from pathlib import Path

from deathdeck_service.api.app import create_app
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store

if __name__ == "__main__":
    settings = Settings(log_level="warning")
    served = create_app(settings, Store(settings)).test_client().get("/openapi.json")
    assert served.status_code == 200
    Path(__file__).with_name("openapi.json").write_bytes(served.data)
