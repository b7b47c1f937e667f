"""Programs that only some tests need."""

import fcntl
import os
import shutil
import subprocess

import pytest


def give_up(lack):
    """The test is skipped; in CI it fails."""
    return (pytest.fail if os.environ.get("TEST_NEED_TOOLS") else pytest.skip)(lack)


def need(*names):
    """The first of `names` on the PATH."""
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    return give_up(f"{names[0]} is not installed")


def node_modules(folder):
    """Install what `folder`/package.json pins, once, and return the node_modules folder."""
    npm, wanted = need("npm"), folder / "package.json"
    stamp = folder / "node_modules/.installed"
    with wanted.open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # tests run in several processes
        if not stamp.exists() or stamp.read_text() != wanted.read_text():
            flags = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
            subprocess.run([npm, "install", *flags], cwd=folder, check=True)
            stamp.write_text(wanted.read_text())
    return stamp.parent
