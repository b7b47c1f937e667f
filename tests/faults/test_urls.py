"""Redis URLs: what they can say, what is refused, and TLS and passwords on a single Redis."""

from urllib.parse import quote

import pytest
import redis

from deathdeck_service.redis_urls import parse_redis_url
from deathdeck_service.store.clients import connect
from tests.faults.checks import check_the_extras, start_deathdeck
from tests.faults.groups import PASSWORD, Tls, start_server, url_of
from tests.support.servers import eventually


def test_several_hosts_a_login_and_options_are_read():
    url = parse_redis_url("rediss+sentinel://me:a%40b@one,[::1]:7,[::2]/my%20group/3?client_name=x")
    assert (url.layout, url.group) == ("sentinel", "my group")
    assert url.hosts == [("one", 26379), ("::1", 7), ("::2", 26379)]
    login = {"username": "me", "password": "a@b"}
    assert url.options == {**login, "db": 3, "client_name": "x", "ssl": True}
    assert parse_redis_url("redis+cluster://one/0") == ("cluster", {}, [("one", 6379)], "", None)
    assert parse_redis_url("unix:///a%20b/r.sock?db=1").options["path"] == "/a b/r.sock"


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("redis", "must start with"),
        ("http://:hunter2@host", "must start with"),
        ("unix+cluster:///hunter2", "must start with"),
        ("unix://", "socket's path"),
        ("redis+ring://:hunter2@host", "only +cluster"),
        ("redis://:hunter2@host:port", "a port"),
        ("redis://:hunter2/x@host", "not escaped"),
        ("redis://:12#hunter2@host", "%23"),
        ("redis://:hunter2@one,two", "several hosts"),
        ("redis://:hunter2@host/games", "must be a number"),
        ("redis://host?hunter2=1", "options can be"),
        ("redis://host?retry_on_timeout=yes", "options can be"),
        ("redis://host?ssl_cert_reqs=required", "options can be"),
        ("redis://host?sentinel_password=hunter2", "options can be"),
        ("redis://host?socket_timeout=0", "socket_timeout must"),
        ("redis://host?socket_timeout=nan", "socket_timeout must"),
        ("redis://host?max_connections=1", "max_connections must"),
        ("rediss://host?ssl_ca_certs=/no/hunter2", "names no file"),
        ("rediss://host?ssl_cert_reqs=hunter2", "required or none"),
        ("redis+sentinel://:hunter2@host", "name of the group"),
        ("redis+cluster://:hunter2@host/1", "only database 0"),
    ],
)
def test_a_wrong_url_gets_advice_that_does_not_quote_it(url, advice):
    with pytest.raises(ValueError, match=advice.replace("+", r"\+")) as error:
        parse_redis_url(url)
    assert "hunter2" not in str(error.value)


def test_tls_and_a_user_with_only_the_documented_rights(site):
    tls = Tls(site.folder / "tls")
    server = start_server(site, tls=tls)
    rights = ("~dd:*", "~rq:*", "&dd:*", "+@all", "-@dangerous", "+info", "+bgrewriteaof")
    server.client.execute_command("ACL SETUSER", "deathdeck", "on", f">{PASSWORD}", *rights)
    url = url_of("", [server], tls).replace("://", "://deathdeck")
    api, client = start_deathdeck(site, url)
    check_the_extras(client)
    assert server.client.acl_log() == []

    shut_out = site.worker(redis_url=url.replace("deathdeck:", "deathdeck:x", 1))
    eventually(lambda: "AuthenticationError" in shut_out.output())
    logs = api.output() + shut_out.output()
    assert PASSWORD not in logs
    assert quote(PASSWORD, safe="") not in logs


def test_the_certificate_of_redis_is_checked(site):
    tls, other = Tls(site.folder / "tls"), Tls(site.folder / "other")
    server = start_server(site, tls=tls)
    url = url_of("", [server], tls)
    assert connect(url).ping()
    unknown_signer = url_of("", [server], tls, ssl_ca_certs=other.authority)
    for wrong in (unknown_signer, url.replace("127.0.0.1", "localhost")):
        with pytest.raises(redis.ConnectionError, match="CERTIFICATE_VERIFY_FAILED"):
            connect(wrong).ping()
    assert connect(f"{unknown_signer}&ssl_cert_reqs=none").ping()
