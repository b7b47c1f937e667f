"""A failover behind one address, as a hosted Redis does it. Nothing is lost.

replica = start_replica(site, primary)
fail_over(primary, replica, proxy)  # old connections now get READONLY
primary.kill()                      # and now they close
"""

from tests.support.servers import eventually


def start_replica(site, primary):
    """Returns it once it has the data, on its own disk too."""
    primary.client.config_set("repl-diskless-sync-delay", 0)
    replica = site.start_redis(durable=True)
    # Not on its command line, so that it comes back from a later crash as a primary.
    replica.client.replicaof("127.0.0.1", primary.port)

    def is_ready():
        state, listed = replica.client.info(), primary.client.info("replication").get("slave0", {})
        linked = state["master_link_status"] == "up" and listed.get("state") == "online"
        # After a full sync, the append-only file is of no use until it has been written anew.
        writing = state["aof_rewrite_in_progress"] or state["aof_rewrite_scheduled"]
        return linked and not writing and state["aof_last_bgrewrite_status"] == "ok"

    eventually(is_ready, 60, "the replica")
    return replica


def fail_over(primary, replica, proxy):
    """The proxy's new connections go to `replica`. Its old ones stay on the demoted `primary`."""
    # Redis holds writes back until the replica has caught up.
    primary.client.execute_command("FAILOVER", "TO", "127.0.0.1", replica.port)
    eventually(lambda: replica.client.info("replication")["role"] == "master", 60, "the failover")
    proxy.point_at(replica)
