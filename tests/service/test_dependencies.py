"""The few undocumented parts of our dependencies that we lean on. Each test fails if one moves."""

import http.client
import inspect
from contextlib import closing

import pytest
from gunicorn.glogging import Logger
from gunicorn.workers.ggevent import GeventWorker
from rq import SimpleWorker
from rq.job import Job

from deathdeck_service.runtime import gunicorn, worker


@pytest.mark.parametrize(
    ("ours", "theirs", "added"),
    [
        (gunicorn.Worker, GeventWorker, set()),
        (gunicorn._Log, Logger, set()),
        (worker._Worker, SimpleWorker, {"asked_to_stop"}),
        (worker._job_class({}), Job, set()),
    ],
)
def test_what_we_override_is_there_to_be_overridden(ours, theirs, added):
    for name in {name for name in vars(ours) if not name.startswith("_")} - added:
        base = getattr(theirs, name)
        if inspect.isfunction(base):
            arguments = (inspect.signature(f).parameters for f in (base, vars(ours)[name]))
            assert len(next(arguments)) == len(next(arguments)), name


def test_gunicorn_sends_every_held_head(server):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        for path in ("/healthz", "/play/jsconfig.json", "/openapi.json", "/play"):
            connection.request("HEAD", path)
            head = connection.getresponse()
            assert (head.status, head.read()) == (200, b"")
            connection.request("GET", path)
            assert len(connection.getresponse().read()) == int(head.headers["Content-Length"]) > 0
