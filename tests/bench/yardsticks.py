"""What the service is measured against: a bare Flask route, and an empty RQ job."""

import socket
import sys

from gunicorn.app.base import BaseApplication

from deathdeck_service.runtime.gunicorn import gunicorn_options


class BareServer(BaseApplication):
    def load_config(self):
        listener = socket.create_server(("127.0.0.1", int(sys.argv[2])))
        for name, value in gunicorn_options(listener.detach(), 1, 1000).items():
            self.cfg.set(name, value)

    def load(self):
        from flask import Flask

        app = Flask("bare")
        app.get("/")(lambda: {"status": "ok"})
        return app


def empty_job():
    from rq import get_current_job

    get_current_job().connection.rpush("done", 1)


def work(url):
    from redis import Redis
    from rq import SimpleWorker
    from rq.serializers import JSONSerializer

    worker = SimpleWorker(["empty"], connection=Redis.from_url(url), serializer=JSONSerializer)
    worker.work(logging_level="WARNING")


if __name__ == "__main__":
    BareServer().run() if sys.argv[1] == "flask" else work(sys.argv[2])
