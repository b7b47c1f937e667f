"""Real Redis Clusters and Sentinel groups. With `Tls` they ask for a certificate and a password."""

import ipaddress
import ssl
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from urllib.parse import quote, urlencode

import redis
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.servers import RedisServer, eventually, free_port

PASSWORD = "p@ss/w:rd#,?%"
SENTINEL_PASSWORD = "another&one"
SLOTS = 16384


def _certificate(name, key, signer, extensions):
    names = (x509.Name.from_rfc4514_string(f"CN=Test {one}") for one in ("authority", name))
    now, serial = datetime.now(UTC), x509.random_serial_number()
    lasting = (now - timedelta(days=1), now + timedelta(days=1))
    builder = x509.CertificateBuilder(*names, key.public_key(), serial, *lasting)
    for extension in extensions:
        builder = builder.add_extension(extension, isinstance(extension, x509.BasicConstraints))
    return builder.sign(signer, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


class Tls:
    """A private authority, and one certificate for 127.0.0.1 that serves servers and clients."""

    def __init__(self, folder, *, strict=True):
        """Unless it is `strict`, it lacks a field that Python 3.13 asks for."""
        folder.mkdir()
        self.authority, self.certificate = folder / "authority.pem", folder / "certificate.pem"
        self.key = folder / "key.pem"
        signer, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
        signer_id = x509.SubjectKeyIdentifier.from_public_key(signer.public_key())
        signs_certificates = x509.KeyUsage(*[False] * 5, True, *[False] * 3)
        of_the_signer = [x509.BasicConstraints(True, None), signs_certificates, signer_id]
        own = [x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])]
        if strict:
            own.append(x509.AuthorityKeyIdentifier.from_issuer_subject_key_identifier(signer_id))
        self.authority.write_bytes(_certificate("authority", signer, signer, of_the_signer))
        self.certificate.write_bytes(_certificate("server", key, signer, own))
        pem = serialization.Encoding.PEM
        plain = (serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        self.key.write_bytes(key.private_bytes(pem, *plain))
        self.options = {
            "ssl_ca_certs": self.authority,
            "ssl_certfile": self.certificate,
            "ssl_keyfile": self.key,
        }

    def protect(self, server, password):
        """For a server that has not started yet."""
        files = ("--tls-cert-file", self.certificate, "--tls-ca-cert-file", self.authority)
        server.command += map(str, [*files, "--tls-key-file", self.key, "--requirepass", password])
        server.command += ["--port", "0", "--tls-port", str(server.port)]
        server.command += ["--tls-replication", "yes", "--masterauth", password]
        login = {"password": password, "ssl": True, **self.options}
        login["ssl_exclude_verify_flags"] = [ssl.VERIFY_X509_STRICT]
        server.client = redis.Redis("127.0.0.1", server.port, retry=None, **login)


def start_server(site, *arguments, tls=None, password=PASSWORD, config=None):
    server = RedisServer(site.folder / f"redis-{len(site.processes)}", *arguments)
    if config:
        (server.folder / "server.conf").write_text(config)
        server.command.insert(1, "server.conf")
    if tls:
        tls.protect(server, password)
    return site.run(server)


def url_of(layout, servers, tls=None, path="", **options):
    hosts = ",".join(f"127.0.0.1:{server.port}" for server in servers)
    if tls is None:
        return f"redis{layout}://{hosts}{path}"
    query = urlencode(tls.options | options)
    return f"rediss{layout}://:{quote(PASSWORD, safe='')}@{hosts}{path}?{query}"


def in_step(primary, replica):
    """Whether the replica has all that the primary had when asked."""
    written = primary.client.info("replication")["master_repl_offset"]

    def caught_up():
        state = replica.client.info("replication")
        return state.get("master_link_status") == "up" and state["slave_repl_offset"] >= written

    return eventually(caught_up, what="the replica")


class Cluster:
    """Three primaries."""

    def __init__(self, site, tls=None):
        self._site, self._tls = site, tls
        self.nodes = []
        for number in range(3):
            first, last = number * SLOTS // 3, (number + 1) * SLOTS // 3 - 1
            self._add_node(number + 1).client.execute_command("CLUSTER ADDSLOTSRANGE", first, last)
        self.url = url_of("+cluster", self.nodes, tls)
        self._settle()

    def _add_node(self, epoch=0):
        bus = free_port()
        node = start_server(
            self._site,
            *("--cluster-enabled", "yes", "--cluster-port", bus, "--cluster-node-timeout", 2000),
            *("--cluster-require-full-coverage", "no"),
            *("--cluster-allow-replica-migration", "no", "--repl-diskless-sync-delay", 0),
            *(("--tls-cluster", "yes") if self._tls else ()),
            tls=self._tls,
        )
        node.id = node.client.execute_command("CLUSTER MYID").decode()
        node.client.execute_command("CLUSTER SET-CONFIG-EPOCH", epoch)
        for other in self.nodes:
            other.client.execute_command("CLUSTER MEET", "127.0.0.1", node.port, bus)
        self.nodes.append(node)
        return node

    def _settle(self):
        def settled(node):
            said = node.client.execute_command("CLUSTER", "NODES").decode()
            state = node.client.execute_command("CLUSTER", "INFO").decode()
            return "cluster_state:ok" in state and all(other.id in said for other in self.nodes)

        eventually(lambda: all(map(settled, self.nodes)), what="the Cluster")

    def add_replica(self, primary):
        replica = self._add_node()
        self._settle()
        replica.client.execute_command("CLUSTER REPLICATE", primary.id)
        in_step(primary, replica)
        for node in self.nodes:  # a primary votes only for a node that it knows as a replica
            eventually(lambda n=node: n.client.execute_command("CLUSTER", "REPLICAS", primary.id))
        return replica

    def slot_of(self, key):
        return self.nodes[0].client.execute_command("CLUSTER KEYSLOT", key)

    def owner_of(self, slot):
        ranges = self.nodes[0].client.execute_command("CLUSTER", "SLOTS")
        port = next(owner[1] for first, last, owner, *_ in ranges if first <= slot <= last)
        return next(node for node in self.nodes if node.port == port)

    @contextmanager
    def moving(self, slot):
        """Moves a slot to the next node as `redis-cli --cluster reshard` does, but in two halves.

        The block runs while the slot is being moved, and gets a function that moves some keys.
        """
        source = self.owner_of(slot)
        target = self.nodes[(self.nodes.index(source) + 1) % 3]

        def move_keys(most):
            keys = source.client.execute_command("CLUSTER", "GETKEYSINSLOT", slot, most)
            if keys:
                password = PASSWORD if self._tls else None
                source.client.migrate("127.0.0.1", target.port, keys, 0, 10_000, auth=password)
            return keys

        target.client.execute_command("CLUSTER SETSLOT", slot, "IMPORTING", source.id)
        source.client.execute_command("CLUSTER SETSLOT", slot, "MIGRATING", target.id)
        yield move_keys
        while move_keys(100):
            pass
        for node in (target, source, *self.nodes):
            node.client.execute_command("CLUSTER SETSLOT", slot, "NODE", target.id)


class SentinelGroup:
    """A primary, its replicas and three Sentinels. As at many providers, nothing goes to disk."""

    def __init__(self, site, tls=None, replicas=1):
        options = ("--repl-diskless-sync-delay", 0, "--appendonly", "no")
        self.primary = start_server(site, *options, tls=tls)
        following = ("--replicaof", "127.0.0.1", self.primary.port)
        self.replicas = [start_server(site, *options, *following, tls=tls) for _ in range(replicas)]
        self.replica = self.replicas[0]
        for replica in self.replicas:
            in_step(self.primary, replica)
        config = (
            f"sentinel monitor games 127.0.0.1 {self.primary.port} 2\n"
            "sentinel down-after-milliseconds games 1500\n"
            "sentinel failover-timeout games 3000\n"
        ) + (f'sentinel auth-pass games "{PASSWORD}"\n' if tls else "")
        self.sentinels = [
            start_server(site, "--sentinel", tls=tls, password=SENTINEL_PASSWORD, config=config)
            for _ in range(3)
        ]
        login = {"sentinel_password": SENTINEL_PASSWORD}
        self.url = url_of("+sentinel", self.sentinels, tls, "/games/2", **login)

    def _views(self):
        for sentinel in self.sentinels:
            with suppress(redis.ConnectionError):
                yield sentinel.client.sentinel_master("games")

    def wait_until_watched(self):
        def watched(view):
            return (view["num-other-sentinels"], view["num-slaves"]) == (2, len(self.replicas))

        eventually(lambda: all(map(watched, self._views())), what="the Sentinels to meet")

    def wait_for_failover(self):
        def over():
            return all(view["port"] != self.primary.port for view in self._views())

        eventually(over, 90, "a failover")

    def start_failover(self):
        def begins():
            with suppress(redis.ResponseError):  # until Sentinel has heard from the replica
                return self.sentinels[-1].client.execute_command("SENTINEL FAILOVER", "games")

        eventually(begins)


def drop_off(primary, replica):
    """The replica runs on with what it has, and cannot connect again."""
    replica.client.config_set("masterauth", "wrong")
    primary.client.client_kill_filter(_type="replica")
