"""As a new user gets it: a fresh clone, a wheel and a git URL."""

import json
import shutil
import sys
import sysconfig
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.support.client import PLAYER, bot
from tests.support.pages import examples
from tests.support.servers import (
    ROOT,
    Process,
    Server,
    clean_env,
    eventually,
    free_port,
    is_alive,
    run,
)
from tests.support.tools import need

pytestmark = pytest.mark.timeout(500)


@pytest.fixture
def clone(tmp_path):
    """A repository with the files as they are now, committed or not."""
    folder, git = tmp_path / "a clone", need("git")
    ignored = [Path(line).name for line in (ROOT / ".gitignore").read_text().split()]
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", "generated", *ignored))
    author = ("-c", "user.name=Test", "-c", "user.email=test@localhost")
    for command in (("init",), ("add", "."), (*author, "commit", "--no-gpg-sign", "-m", "All")):
        run(git, *command, cwd=folder)
    return folder


def test_the_first_screen_of_the_readme(site, clone):
    need("curl")
    port = free_port()
    start = examples("README.md", "sh")[0].splitlines()[0].partition("#")[0].split()
    env = clean_env(DEATHDECK_PORT=str(port), MAKEFLAGS="", ARGS="", PIP_COMPILE="0")
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    server = site.run(Process(start, site.folder / "make.out", env, clone))
    eventually(lambda: "/play" in server.output() or server.popen.poll() is not None, 400)
    (lines,) = examples("README.md", "bash", f"http://127.0.0.1:{port}")
    view = json.loads(run("bash", "-ec", lines))
    assert (view["version"], view["events"][0]["card"], len(view["you"]["hand"])) == (2, "5C", 19)
    family = server.family()
    server.popen.terminate()
    eventually(lambda: not any(map(is_alive, family)))
    assert run("git", "status", "--porcelain", cwd=clone) == ""


def install_and_play(site, source, dependencies=(), **env):
    """Returns the installed engine's folder. Unless they are given, dependencies are borrowed."""
    home = site.folder / "elsewhere"
    run(sys.executable, "-m", "venv", "--without-pip", home)
    pip = (sys.executable, "-m", "pip", "--python", home / "bin/python")
    run(*pip, "install", "--no-compile", source, *dependencies or ["--no-deps"], **env)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
    if not dependencies:
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    settings = {"data_dir": home / "data", "api_processes": 1, "think_ms": 5}
    server = site.run(Server("serve", site.folder, settings, home / "bin/deathdeck", cwd=home))
    api = server.ready().client
    for game in ("triple-death", "life-after-death"):
        match = api.create(
            game, [PLAYER, bot(), bot("medium"), bot("hard")], options={"max_deals": 1}
        )
        assert match.play_out()["status"] == "finished"
    for path in ("/play", "/docs", "/openapi.json"):
        assert api.get(path).status_code == 200
    assert (
        "Džoker"
        in api.get("/v1/games", headers={"Accept-Language": "sr"}).json()["games"][0]["name"]
    )
    assert '"level":"error"' not in server.output()
    return packages / "deathdeck"


@pytest.mark.parametrize("compiled", [0, 1])
def test_a_built_wheel_plays(site, clone, compiled):
    build = (sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", site.folder, clone)
    run(*build, DEATHDECK_COMPILE=str(compiled))
    (wheel,) = site.folder.glob("*.whl")
    assert any(install_and_play(site, wheel).rglob("*.so")) == compiled
    said = run(site.folder / "elsewhere/bin/deathdeck", "--version")
    assert said.endswith("The engine is compiled.\n") == compiled
    if compiled:  # which is what `pip install` gives
        engine_tests = (
            "tests/engine",
            "tests/fairness/test_vectors.py",
            "tests/bots/test_honesty.py",
        )
        python = site.folder / "elsewhere/bin/python"
        run(python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *engine_tests, cwd=ROOT)
    left = run("git", "status", "--porcelain", "--ignored", cwd=clone).splitlines()
    assert set(left) <= {"!! deploy/__pycache__/"}  # Python's own, from loading the build hook


def test_a_git_url_plays_without_a_compiler(site, clone):
    engine = install_and_play(site, f"git+{clone.as_uri()}", CC="no-such-compiler")
    assert not list(engine.rglob("*.so"))


def test_the_lowest_declared_versions_play(site, clone):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    lowest = [
        f"{need.name}=={limit.version}"
        for need in map(Requirement, declared)
        for limit in need.specifier
        if limit.operator == ">="
    ]
    assert len(lowest) == len(declared)
    install_and_play(site, clone, lowest, DEATHDECK_COMPILE="0")
    program = site.folder / "elsewhere/bin/deathdeck"
    assert "an even share" in run(program, "arena", "easy", "--deals", 1).lower()
    assert run(program, "keys", "create", "app", "--data-dir", site.folder / "keys").startswith(
        "ddk_"
    )
