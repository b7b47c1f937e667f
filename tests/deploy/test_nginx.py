"""deploy/nginx.conf under a real nginx, with only its ports and paths changed."""

import json
import re
from functools import partial

import requests

from tests.faults.groups import Tls
from tests.support.client import Client, Stream, ok, refused
from tests.support.servers import ROOT, Process, eventually, free_port, run
from tests.support.tools import need

SURROUNDINGS = """
daemon off;
master_process off;
pid nginx.pid;
error_log stderr info;
events {}
http {
    access_log everything.log;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    include deathdeck.conf;
}
"""


def start_nginx(site, apis):
    """Returns a client that goes through it."""
    program, tls, port = need("nginx"), Tls(site.folder / "nginx"), free_port()
    folder, config = tls.key.parent, (ROOT / "deploy/nginx.conf").read_text()
    changes = {
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8000": f"127.0.0.1:{apis[0].port}",
        "127.0.0.1:8001": f"127.0.0.1:{apis[1].port}",
        "/etc/ssl/deathdeck": str(folder),
        "/var/log/nginx": str(folder),
    }
    for theirs, ours in changes.items():
        assert theirs in config
        config = config.replace(theirs, ours)
    (folder / "deathdeck.conf").write_text(config)
    (folder / "nginx.conf").write_text(SURROUNDINGS)
    command = [program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    nginx = site.run(Process(command, folder / "errors.log"))
    eventually(lambda: (folder / "nginx.pid").exists() or nginx.popen.poll())
    assert nginx.popen.poll() is None, nginx.output()
    client = Client(f"https://127.0.0.1:{port}", site.make_key("app"))
    client.send = partial(client.send, verify=str(tls.authority))
    return client


def curl(client):
    return [need("curl"), "--http2", "--silent", "--cacert", client.send.keywords["verify"]]


def check_http2(site, client):
    """Eight streams share one connection, and a large body is still refused with a problem."""
    match, files = client.create(), [site.folder / f"stream-{number}" for number in range(8)]
    command = [*curl(client), "--parallel", "--no-buffer", "--no-progress-meter"]
    command += ["--oauth2-bearer", match.tokens["watch"]]
    command += ["--write-out", "%{http_version} %{num_connects}\n"]
    for file in files:
        command += [f"{client.url}/v1/matches/{match.id}/stream", "--output", file]
    streams = site.run(Process(command, site.folder / "curl.out"), {"no_proxy": "127.0.0.1"})
    eventually(lambda: all(file.exists() and "id: 1" in file.read_text() for file in files))
    match.step()
    eventually(lambda: all("id: 2" in file.read_text() for file in files))
    match.send("DELETE", "host")
    assert streams.popen.wait(30) == 0
    assert sorted(streams.output().splitlines()) == ["2 0"] * 7 + ["2 1"]

    body = site.folder / "body"
    body.write_bytes(b" " * 2_000_000)
    sending = ["--data-binary", f"@{body}", "--write-out", "\n%{http_version} %{content_type}"]
    problem, kind = run(*curl(client), *sending, f"{client.url}/v1/matches").rsplit("\n", 1)
    assert kind == "2 application/problem+json; charset=utf-8"
    assert json.loads(problem)["code"] == "too_large"


def check_request_ids(client, access):
    def id_for(sent):
        answer = client.get("/healthz", headers={"X-Request-ID": sent})
        given = answer.headers["X-Request-ID"]
        eventually(lambda: f'"request_id":"{given}"' in access.read_text())
        return given

    for sound in ("Trace-7", "a" * 64):
        assert id_for(sound) == sound
    for unsound in ("a" * 65, "ddk_secret", '","status":"forged'):
        assert re.fullmatch("[0-9a-f]{32}", id_for(unsound))
    run(*curl(client), "--request-target", '/"quoted"\udcff', client.url)
    eventually(lambda: b'"path":"/\\"quoted\\""' in access.read_bytes())


def test_a_match_is_played_and_streamed_through_nginx(site):
    settings = {"trusted_proxies": "127.0.0.1", "heartbeat_seconds": 60}
    apis = [site.api(wait=False, **settings) for _ in range(2)]
    client = start_nginx(site, [api.ready() for api in apis])
    match = client.create()
    ticket = ok(match.post(0, "/tickets"))["ticket"]
    path = f"/v1/matches/{match.id}/stream?ticket={ticket}"

    # A buffered message would never arrive.
    stream = Stream(client.get(path, stream=True, timeout=20))
    assert next(stream)[0] == 1
    for version in (2, 3, 4):
        assert match.step()["version"] == next(stream)[0] == version
    refused(client.post("/v1/matches", {"game": "x" * 100_000}), 413, "too_large")

    # The client's own check would want problem+json of these.
    outside = partial(requests.get, verify=client.send.keywords["verify"])
    assert apis[0].client.metrics()
    for spelling in ("/metrics", "/metrics?a", "//metrics", "/%6detrics", "/v1/..%2Fmetrics"):
        assert outside(client.url + spelling).status_code == 404

    for status, path_, options in (
        (413, "/missing", {"data": b" " * 2_000_000}),
        (414, "/" + "a" * 9000, {}),
        (431, "/missing", {"headers": {"X-Long": "a" * 9000}}),
    ):
        answer = client.post(path_, **options)
        refused(answer, status, "too_large")
        assert answer.headers["Access-Control-Allow-Origin"] == "*"
        assert answer.headers["X-Request-ID"]

    access = site.folder / "nginx/deathdeck.log"
    check_http2(site, client)
    check_request_ids(client, access)

    apis[0].kill()
    assert [match.step()["version"] for _ in range(3)] == [5, 6, 7]
    apis[1].kill()
    refused(client.get(path), 503, "unavailable")
    down = match.move(0, {"type": "draw"})
    refused(down, 503, "unavailable")
    assert down.headers["Access-Control-Allow-Origin"] == "*"
    assert down.headers["Content-Type"].endswith("charset=utf-8")
    asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "baggage"}
    preflight = client.send("OPTIONS", "/v1/matches", headers=asked)
    assert (preflight.status_code, preflight.headers["Access-Control-Allow-Headers"]) == (
        204,
        "baggage",
    )
    apis[0].start().ready()
    request_id = match.get().headers["X-Request-ID"]

    eventually(lambda: request_id in access.read_text() and request_id in apis[0].output())
    lines = [json.loads(line) for line in access.read_text().splitlines()]
    assert {line["status"] for line in lines if line["path"].endswith("/stream")} == {200, 503}
    logs = "".join(log.read_text() for log in access.parent.glob("*.log"))
    for secret in (ticket, client.api_key, *match.tokens.values()):
        assert secret not in logs
