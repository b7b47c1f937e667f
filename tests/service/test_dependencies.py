"""The few undocumented parts of our dependencies that we lean on. Each test fails if one moves."""

import inspect

import pytest
from gunicorn.glogging import Logger
from gunicorn.workers.ggevent import GeventWorker
from redis import BlockingConnectionPool
from rq import SimpleWorker
from rq.job import Job

from deathdeck_service.runtime import gunicorn, worker
from deathdeck_service.store import pool


@pytest.mark.parametrize(
    ("ours", "theirs", "added"),
    [
        (gunicorn.Worker, GeventWorker, set()),
        (gunicorn._Log, Logger, set()),
        (pool.FairPool, BlockingConnectionPool, set()),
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
