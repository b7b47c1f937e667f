#!/bin/sh
# For the Makefile. `redis` gets a Redis if there is none; `tests` gets what only some tests need;
# `clients` gets the compilers for the generated clients.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

has_redis() {
    for name in redis-server valkey-server; do
        "$name" --version 2>/dev/null | grep -Eq 'v=([7-9]|[1-9][0-9])' && return 0
    done
    return 1
}

from_conda() { # a folder in .tools, then packages
    prefix="$PWD/.tools/$1" && shift
    for conda in micromamba mamba conda; do
        has "$conda" || continue
        echo "Installing from conda-forge, into .tools: $*."
        "$conda" create --yes --quiet --prefix "$prefix" \
            --override-channels --channel conda-forge "$@" >/dev/null || continue
        mkdir -p .tools/bin
        return 0
    done
    return 1
}

redis_from_conda() {
    from_conda redis 'redis-server>=7' &&
        ln -sf ../redis/bin/redis-server ../redis/bin/redis-cli .tools/bin/
}

compilers_from_conda() {
    # They run without their dependencies, which would bring a second JDK.
    from_conda compilers --no-deps go=1.26.3 go-nocgo=1.26.3 dart-sdk=3.12.1 kotlin=2.3.20 &&
        ln -sf ../compilers/bin/go ../compilers/bin/dart \
            ../compilers/libexec/kotlin/bin/kotlinc ../compilers/libexec/kotlin/bin/kotlin .tools/bin/
}

from_apt() {
    has apt-get || return 1
    echo "Installing with apt: $*."
    [ "$(id -u)" = 0 ] && sudo= || sudo=sudo
    $sudo apt-get update -qq || true
    $sudo env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "$@" >/dev/null
}

for_some_tests() {
    # These are not worth a password prompt: the tests that need them say so, and are skipped.
    if [ $# -gt 0 ] && ! { [ "$(id -u)" = 0 ] && from_apt "$@"; }; then
        echo "Some tests will be skipped. To run them all, install: $*."
    fi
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
    has_redis || redis_from_conda || from_apt redis-server || from_brew || true
    has_redis || { echo "Install Redis 7 or later, or Valkey, and run this again." >&2; exit 1; }
elif [ "$1" = clients ]; then
    PATH="$PWD/.tools/bin:$PATH"
    set --
    has javac || set -- "$@" default-jdk-headless
    has npm || set -- "$@" npm
    [ -e /usr/share/java/gson.jar ] || set -- "$@" libgoogle-gson-java
    [ -e /usr/share/java/okio.jar ] || set -- "$@" libokio-java
    [ -e /usr/share/java/jsr305.jar ] || set -- "$@" libjsr305-java
    [ -e /usr/share/java/geronimo-annotation-1.3-spec.jar ] ||
        set -- "$@" libgeronimo-annotation-1.3-spec-java
    for_some_tests "$@"
    { has go && has dart && has kotlinc; } || compilers_from_conda ||
        echo "Some tests will be skipped. To run them all, install micromamba, or Go, Dart and Kotlin."
else
    PATH="$PATH:/usr/sbin"
    set --
    has chromium-headless-shell || set -- "$@" chromium-headless-shell fonts-dejavu-core
    has nginx || set -- "$@" nginx-light
    has npm || set -- "$@" npm
    has ip || ! has apt-get || set -- "$@" iproute2
    for_some_tests "$@"
    has promtool || unpack_promtool || echo "Without promtool, the test of the alerts is skipped."
fi
