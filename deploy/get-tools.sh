#!/bin/sh
# For the Makefile. `redis` gets a Redis if there is none; `tests` gets what only some tests need.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

has_redis() {
    for name in redis-server valkey-server; do
        "$name" --version 2>/dev/null | grep -Eq 'v=([7-9]|[1-9][0-9])' && return 0
    done
    return 1
}

from_conda() {
    for conda in micromamba mamba conda; do
        has "$conda" || continue
        echo "Redis 7 or later is not installed. Getting it from conda-forge, into .tools."
        "$conda" create --yes --quiet --prefix "$PWD/.tools/redis" \
            --override-channels --channel conda-forge 'redis-server>=7' >/dev/null || continue
        mkdir -p .tools/bin
        ln -sf ../redis/bin/redis-server ../redis/bin/redis-cli .tools/bin/
        return 0
    done
    return 1
}

from_apt() {
    has apt-get || return 1
    echo "Installing with apt: $*."
    [ "$(id -u)" = 0 ] && sudo= || sudo=sudo
    $sudo apt-get update -qq || true
    $sudo env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "$@" >/dev/null
}

from_brew() {
    has brew && echo "Installing Redis with Homebrew." && brew install redis
}

unpack_promtool() (
    # Installing Debian's package would also start a Prometheus server.
    bin="$PWD/.tools/bin" && scratch=$(mktemp -d) && trap 'rm -rf "$scratch"' EXIT && cd "$scratch" &&
        apt-get download -qq prometheus 2>/dev/null && dpkg -x ./*.deb . &&
        install -D usr/bin/promtool "$bin/promtool"
)

if [ "$1" = redis ]; then
    has_redis || from_conda || from_apt redis-server || from_brew || true
    has_redis || { echo "Install Redis 7 or later, or Valkey, and run this again." >&2; exit 1; }
else
    PATH="$PATH:/usr/sbin"
    set --
    has chromium-headless-shell || set -- "$@" chromium-headless-shell fonts-dejavu-core
    has nginx || set -- "$@" nginx-light
    has npm || set -- "$@" npm
    # These are not worth a password prompt: the tests that need them say so, and are skipped.
    if [ $# -gt 0 ] && ! { [ "$(id -u)" = 0 ] && from_apt "$@"; }; then
        echo "Some tests will be skipped. To run them all, install: $*."
    fi
    has promtool || unpack_promtool || echo "Without promtool, the test of the alerts is skipped."
fi
