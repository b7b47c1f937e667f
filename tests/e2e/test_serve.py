"""`deathdeck serve`, and what the commands say when they cannot start."""

import signal
import socket
import sys
from pathlib import Path

import pytest

from tests.support.client import PLAYER, bot, ok
from tests.support.servers import (
    DEATHDECK,
    Process,
    clean_env,
    eventually,
    free_port,
    is_alive,
    run_command,
)

AGAINST_A_BOT = {"seats": [PLAYER, bot()], "options": {"max_deals": 1}}


def complaint(*arguments, **options):
    done = run_command(*arguments, **options)
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    return done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    "stop",
    [
        signal.SIGTERM,
        signal.SIGINT,
        signal.SIGKILL,
    ],
)
def test_however_it_is_stopped_no_process_stays_and_no_match_goes(site, stop):
    server = site.serve()
    eventually(lambda: f"{server.url}/play" in server.output())
    match = server.client.create(**AGAINST_A_BOT)
    view, family, stream = match.view(0, until="my_turn"), server.family(), match.stream()
    server.popen.send_signal(stop)
    assert server.popen.wait(30) == (-stop if stop == signal.SIGKILL else 0)
    if stop == signal.SIGKILL:
        eventually(lambda: not any(map(is_alive, family)))
    assert not any(map(is_alive, family))
    assert len(list(stream)) == 1

    server.start().ready()
    assert match.view(0) == view
    assert match.play_out()["status"] == "finished"


def test_a_sound_start_logs_no_warning(site):
    for server in (site.api(), site.serve()):
        server.client.create(**AGAINST_A_BOT).view(after=1, wait=0.1)
        assert [line for line in server.log_lines() if line["level"] != "info"] == []


def test_each_part_that_dies_is_started_again(site):
    server = site.serve()
    for part in ("-server", "runtime.gunicorn", "runtime.worker"):
        match = server.client.create(**AGAINST_A_BOT)
        children = server.family()[0].children()
        victim = next(child for child in children if part in " ".join(child.cmdline()))
        doomed = [victim, *victim.children()]
        victim.kill()
        eventually(lambda doomed=doomed: not any(map(is_alive, doomed)))
        server.ready()
        assert match.play_out()["status"] == "finished"


def test_a_long_odd_data_path_works_and_takes_one_server_at_a_time(site):
    folder = site.folder / ("long " * 40) / "Đ'\"%s"
    server = site.serve(data_dir=folder)
    assert "Another Deathdeck is using" in complaint("serve", "--data-dir", folder, "--port", 0)
    key = run_command("keys", "create", "shop", "--data-dir", folder).stdout.strip()
    ok(server.client.with_key(key).get("/v1/matches"))
    server.stop()
    assert "shop" in run_command("keys", "list", "--data-dir", folder).stdout


def test_a_start_that_cannot_work_gets_one_sentence(tmp_path):
    (tmp_path / "file").touch()
    for folder in (tmp_path / "file", tmp_path / "file/below", "/proc/deathdeck", "x" * 300):
        said = complaint("serve", "--port", 0, "--data-dir", folder, cwd=tmp_path)
        assert "Cannot keep data in" in said
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for verb in (("serve", "--data-dir", tmp_path), ("api",)):
            assert f"Port {port} is in use" in complaint(*verb, "--port", port)
    bare = clean_env(PATH=str(Path(sys.executable).parent))
    assert "Install Redis" in complaint("serve", "--port", 0, "--data-dir", tmp_path, env=bare)


@pytest.mark.parametrize(
    ("flag", "value", "advice"),
    [
        ("--redis-url", "http://:hunter2@127.0.0.1", "must start with redis://"),
        ("--redis-url", "redis+cluster://:hunter2@127.0.0.1:1", "--queue-url"),
        ("--webhook-secret", "hunter2", "whsec_"),
        ("--play-key", "ddk_hunter2", "publishable"),
        ("--cors-origins", "app.example", "https://host"),
    ],
)
def test_a_wrong_flag_gets_advice_that_quotes_no_secret(flag, value, advice):
    said = complaint("api", flag, value)
    assert advice in said
    assert "hunter2" not in said


def test_variables_stand_in_for_flags_and_a_given_redis_is_used(site):
    redis, port = site.start_redis(), free_port()
    env = clean_env(DEATHDECK_PORT=str(port), DEATHDECK_REDIS_URL=redis.url, DEATHDECK_PLAY="false")
    server = site.run(Process([DEATHDECK, "serve"], site.folder / "out", env))
    eventually(lambda: f"http://127.0.0.1:{port}/docs" in server.output())
    assert "/play" not in server.output()
    assert not any("-server" in process.name() for process in server.family())
    assert server.stop() == 0
