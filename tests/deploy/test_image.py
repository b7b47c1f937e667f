"""Builds the Dockerfile with buildah, on bases made by debootstrap, and plays a match from it.

It needs root, and no container engine or registry.
"""

import ast
import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.client import PLAYER, Client, bot, refused
from tests.support.servers import ROOT, Process, clean_env, eventually, free_port, run
from tests.support.tools import give_up, need

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]


class Buildah:
    """With a store of its own."""

    def __init__(self, folder):
        store = ["--root", folder / "images", "--runroot", folder / "running"]
        self.command = [need("buildah"), "--storage-driver", "vfs", *store]
        self.variables = {"BUILDAH_ISOLATION": "chroot", "TMPDIR": str(folder)}

    def __call__(self, *arguments):
        return run(*self.command, *arguments, **self.variables).strip()


def debian_mirror():
    """This machine's release, and the place that apt gets it from."""
    release = platform.freedesktop_os_release().get("VERSION_CODENAME")
    wanted = ["Origin: Debian", f"Codename: {release}", "Identifier: Packages"]
    mirrors = run(need("apt-get"), "indextargets", "--format", "$(REPO_URI)", *wanted).split()
    return (release, mirrors[0]) if mirrors else give_up("apt knows no Debian mirror")


def pass_on_the_settings_of_pip(root):
    """Those that say how to reach an index. The others may name files that the base lacks."""
    lines = run(sys.executable, "-m", "pip", "config", "list").splitlines()
    pairs = (line.split("=", 1) for line in sorted(lines, key=lambda line: ":env:" in line))
    given = {name.rpartition(".")[2]: ast.literal_eval(value) for name, value in pairs}
    if "cert" in given:
        shutil.copy(given["cert"], root / "etc/pip.pem")
        given["cert"] = "/etc/pip.pem"
    names = given.keys() & {"index-url", "trusted-host", "proxy", "cert", "default-timeout"}
    settings = "".join(f"{name} = {given[name]}\n" for name in names)
    (root / "etc/pip.conf").write_text(f"[global]\n{settings}")


def make_bases(buildah, root):
    """`slim` has Python, and `full` has a compiler too."""
    packages = "--include=python3-venv,python-is-python3"
    release, mirror = debian_mirror()
    run(need("debootstrap"), "--variant=minbase", packages, release, root, mirror)
    pass_on_the_settings_of_pip(root)
    base = buildah("from", "scratch")
    buildah("add", base, root, "/")
    buildah("config", "--env", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", base)
    buildah("commit", base, "slim")
    install = "apt-get update && apt-get install -y --no-install-recommends gcc python3-dev"
    buildah("run", base, "--", "sh", "-c", install)
    buildah("commit", "--rm", base, "full")


@pytest.fixture
def buildah(tmp_path):
    if os.geteuid():
        give_up("debootstrap needs root")
    folder = tmp_path / "buildah"
    folder.mkdir()
    yield Buildah(folder)
    # Gigabytes, which pytest would keep.
    run("rm", "-rf", "--one-file-system", folder)


def test_the_image_builds_with_the_compiled_engine_and_plays_a_match(buildah, site):
    make_bases(buildah, Path(buildah.variables["TMPDIR"], "debian"))
    bases = ["--build-arg", "BUILD_BASE=full", "--build-arg", "RUN_BASE=slim"]
    # The default format has no place for a health check.
    buildah("build", "--format", "docker", "--pull-never", *bases, "--tag", "deathdeck", ROOT)
    config = json.loads(buildah("inspect", "--type", "image", "deathdeck"))["Docker"]["config"]
    container, port = buildah("from", "--pull-never", "deathdeck"), free_port()
    # It shares this machine's network. A proxy makes keys required, as its own address would.
    here = {"HOST": "127.0.0.1", "PORT": port, "TRUSTED_PROXIES": "127.0.0.2"}
    here["REDIS_URL"] = site.start_redis().url
    inside = ["run", *(f"--env=DEATHDECK_{name}={value}" for name, value in here.items())]
    inside += [container, "--"]

    assert buildah(*inside, "id", "-u") == "10001"
    module = buildah(*inside, "python", "-c", "import deathdeck.deal as m; print(m.__file__)")
    assert module.endswith(".so"), "the engine was not compiled"

    env = clean_env(**buildah.variables)
    check = [*buildah.command, *inside, *config["Healthcheck"]["Test"][1:]]
    assert subprocess.run(check, env=env, capture_output=True).returncode != 0
    for arguments in (config["Cmd"], ["worker"]):
        command = [*buildah.command, *inside, *config["Entrypoint"], *arguments]
        site.run(Process(command, site.folder / f"{arguments[0]}.out", env))
    eventually(lambda: subprocess.run(check, env=env, capture_output=True).returncode == 0, 120)

    client = Client(f"http://127.0.0.1:{port}")
    refused(client.post("/v1/games/death-joker/deal", {}), 401, "unauthorized")
    client = client.with_key(buildah(*inside, *config["Entrypoint"], "keys", "create", "my-app"))
    seats = [PLAYER, bot("easy"), bot("medium"), bot("hard")]
    match = client.create("life-after-death", seats, options={"max_deals": 1})
    assert match.play_out()["status"] == "finished"
