"""The API in this process, through Flask's test client, on a real Redis."""

from requests import Response
from requests.adapters import BaseAdapter
from requests.structures import CaseInsensitiveDict

from deathdeck_service.api.app import create_app
from deathdeck_service.cli.flags import FLAGS
from deathdeck_service.settings import Settings
from deathdeck_service.store import Store
from tests.support.client import Client


class LocalApi:
    """Takes the settings of `Site.api`, written as on the command line."""

    def __init__(self, settings):
        given = {
            name: FLAGS[name][0].convert(value, None, None) if isinstance(value, str) else value
            for name, value in settings.items()
            if value is not None
        }
        self.settings = Settings(**given)
        self.store = Store(self.settings)
        self.app = create_app(self.settings, self.store)
        self.services = self.app.extensions["deathdeck"]
        self.services.start()
        self.client = Client(None, adapter=_FlaskAdapter(self.app))

    def close(self):
        self.services.stop()


class _FlaskAdapter(BaseAdapter):
    """Lets one `Client`, with its check against the contract, serve both kinds of server."""

    def __init__(self, app):
        super().__init__()
        self._app = app

    def send(self, request, **options):
        answer = self._app.test_client(use_cookies=False).open(
            request.path_url,
            method=request.method,
            headers=[*request.headers.items()],
            data=request.body,
        )
        response = Response()
        response.status_code, response.headers = (
            answer.status_code,
            CaseInsensitiveDict(answer.headers),
        )
        response.request, response.url, response.raw = request, request.url, _Body(answer)
        response.encoding = "utf-8"
        return response

    def close(self):
        pass


class _Body:
    def __init__(self, answer):
        self._chunks, self.close = filter(None, answer.response), answer.close

    def read(self, size=None):
        return next(self._chunks, b"")
