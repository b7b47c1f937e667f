"""Lints the Dockerfile, the Compose file and the manifests, and runs their commands.

No container is started: the commands run here, with only addresses and paths changed.
"""

import os
import subprocess
import sys
from ipaddress import ip_address, ip_network
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from tests.deploy import image
from tests.deploy.callers import check_counted_apart, guess_a_code
from tests.support.client import PLAYER, Client, bot, refused
from tests.support.servers import (
    ROOT,
    Process,
    RedisServer,
    clean_env,
    eventually,
    free_port,
    run,
    run_command,
)
from tests.support.tools import need, node_modules

COMPOSE, KUBERNETES = ROOT / "deploy/compose.yaml", ROOT / "deploy/kubernetes"
KUSTOMIZATION = yaml.safe_load((KUBERNETES / "kustomization.yaml").read_text())
MANIFESTS = [
    manifest
    for name in KUSTOMIZATION["resources"]
    for manifest in yaml.safe_load_all((KUBERNETES / name).read_text())
]


def of_kind(kind):
    return [manifest["spec"] for manifest in MANIFESTS if manifest["kind"] == kind]


def test_the_dockerfile_passes_its_linter():
    linter = node_modules(Path(__file__).parent) / ".bin/dockerfile-utils"
    assert run(linter, "lint", ROOT / "Dockerfile") == ""
    assert int(image.instructions("USER")[-1].partition(":")[0]) > 0


def test_the_build_context_has_all_that_is_copied_and_no_more():
    copied = [line.split()[:-1] for line in image.instructions("COPY") if "--from" not in line]
    rules = (ROOT / ".dockerignore").read_text().splitlines()
    let_in = {rule[1:] for rule in rules if rule.startswith("!")}
    assert "*" in rules
    assert let_in == {path for paths in copied for path in paths}
    assert all((ROOT / path).exists() for path in let_in)


def test_the_compose_file_keeps_to_the_specification():
    linter = [sys.executable, "-m", "check_jsonschema"]
    run(*linter, "--builtin-schema", "vendor.compose-spec", COMPOSE)


def container_env(site, port, variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    # A proxy in the settings makes keys required, as listening beyond loopback would.
    here = {"HOST": "127.0.0.1", "PORT": str(port), "TRUSTED_PROXIES": "127.0.0.2"}
    here = {f"DEATHDECK_{name}": value for name, value in here.items()}
    return clean_env(PATH=path, TMPDIR=str(site.folder)) | image.environment() | here | variables


def start_container(site, arguments, env):
    log = site.folder / f"{arguments[0]}.out"
    return site.run(Process([*image.entry_point(), *arguments], log, env))


def is_healthy(env):
    return subprocess.run(image.health_check(), env=env, capture_output=True).returncode == 0


def start_a_match(env):
    client = Client(f"http://127.0.0.1:{env['DEATHDECK_PORT']}")
    refused(client.post("/v1/games/death-joker/deal", {}), 401, "unauthorized")
    key = run_command("keys", "create", "my-app", env=env).stdout.strip()
    seats = [PLAYER, bot(), bot(), bot()]
    return client.with_key(key).create("life-after-death", seats, options={"max_deals": 1})


def test_the_commands_of_the_compose_file_play_a_match_across_a_crash_of_redis(site):
    compose = yaml.safe_load(COMPOSE.read_text())
    services = compose["services"]
    mounts = dict(reversed(volume.split(":")[:2]) for volume in services["redis"]["volumes"])
    _, config, *flags = services["redis"]["command"]
    redis = RedisServer(site.folder / "data", *flags)
    redis.command.insert(1, str(COMPOSE.parent / mounts[config]))
    site.run(redis)
    _, program, *check = services["redis"]["healthcheck"]["test"]
    run(need(program), "-p", str(redis.port), *check)

    (network,) = compose["networks"]["default"]["ipam"]["config"]
    assert ip_address(network["gateway"]) in ip_network(network["subnet"])
    assert all(port.startswith("127.0.0.1:") for port in services["api"]["ports"])
    # Here the API's peer is loopback, where under Docker it is the gateway.
    variables = {
        name: value.replace("redis://redis:6379", redis.url).replace(
            network["gateway"], "127.0.0.1"
        )
        for name, value in services["api"]["environment"].items()
    }
    env = container_env(site, free_port(), variables)
    assert not is_healthy(env)
    parts = [start_container(site, services[name]["command"], env) for name in ("api", "worker")]
    eventually(lambda: is_healthy(env), 60)
    match, port = start_a_match(env), int(env["DEATHDECK_PORT"])
    check_counted_apart(
        lambda caller: guess_a_code(port, "127.0.0.1", {"X-Forwarded-For": caller}),
        "203.0.113.1",
        "203.0.113.2",
    )
    redis.kill()
    assert is_healthy(env)
    redis.start()
    assert match.play_out()["status"] == "finished"
    assert [part.stop() for part in parts] == [0, 0]


@pytest.mark.parametrize("version", ["1.31", "1.37"])
def test_the_manifests_fit_the_schemas_of_kubernetes(version):
    for manifest in MANIFESTS:
        kubernetes_validate.validate(manifest, version, strict=True)
    misspelt = MANIFESTS[0] | {"spec": MANIFESTS[0]["spec"] | {"replica": 2}}
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(misspelt, version, strict=True)


def test_each_deployment_has_its_own_autoscaler_and_budget():
    names = [each["metadata"]["name"] for each in MANIFESTS if each["kind"] == "Deployment"]
    labels = [spec["template"]["metadata"]["labels"] for spec in of_kind("Deployment")]
    assert [spec["scaleTargetRef"]["name"] for spec in of_kind("HorizontalPodAutoscaler")] == names
    assert [spec["selector"]["matchLabels"] for spec in of_kind("PodDisruptionBudget")] == labels
    assert [spec["selector"] for spec in of_kind("Service")] == labels[:1] != labels[1:]


def test_the_commands_of_the_manifests_answer_their_probes_and_play_a_match(site):
    api, worker = (spec["template"]["spec"]["containers"][0] for spec in of_kind("Deployment"))
    assert api["ports"][0]["containerPort"] == int(image.environment()["DEATHDECK_PORT"])
    settings = dict(pair.split("=") for pair in KUSTOMIZATION["configMapGenerator"][0]["literals"])
    secret = {"DEATHDECK_REDIS_URL": site.start_redis().url}
    env = container_env(site, free_port(), settings | secret)
    for container in (api, worker):
        start_container(site, container["args"], env)
    eventually(lambda: is_healthy(env), 60)
    match = start_a_match(env)
    assert match.play_out()["status"] == "finished"

    def probe(name):
        return match.client.get(api[f"{name}Probe"]["httpGet"]["path"]).status_code

    assert [probe(name) for name in ("startup", "liveness", "readiness")] == [200, 200, 200]
    site.redis.kill()
    assert [probe(name) for name in ("startup", "liveness", "readiness")] == [200, 200, 503]
