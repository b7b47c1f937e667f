"""The Lua scripts in `lua/`, and the Redis commands that Deathdeck needs the right to run."""

import hashlib
import re
from importlib.resources import files

_KEY_AND_ARGUMENTS = {
    1: "DEL EXISTS GET HGETALL HKEYS HLEN HVALS LLEN LPOP PERSIST PEXPIRETIME PTTL SCARD SMEMBERS "
    "SSUBSCRIBE SUNSUBSCRIBE TYPE UNLINK WATCH ZCARD ZPOPMIN ZRANDMEMBER MGET PFCOUNT SCAN",
    2: "BLPOP EXPIRE HDEL HEXISTS HGET HMGET HSCAN INCRBY LINDEX LPOS PEXPIRE PEXPIREAT PFADD "
    "RPUSH SADD SET SISMEMBER SPUBLISH SREM WAIT ZMSCORE ZREM ZREVRANK ZSCAN ZSCORE",
    3: "HINCRBY HINCRBYFLOAT HSET HSETNX LRANGE LREM LSET LTRIM ZADD ZCOUNT ZLEXCOUNT ZRANGE "
    "ZRANGEBYLEX ZRANGEBYSCORE ZREMRANGEBYRANK ZREMRANGEBYSCORE ZREVRANGEBYLEX ZREVRANGEBYSCORE",
    4: "LMOVE",
    0: "EXEC INFO MULTI PING TIME UNWATCH",
}
COMMANDS = {name: count for count, names in _KEY_AND_ARGUMENTS.items() for name in names.split()}
"""Each command's number of arguments, without which its right cannot be checked."""


def _read(name: str, folder: str = "store/lua") -> str:
    text = files("deathdeck_service").joinpath(f"{folder}/{name}.lua").read_text("utf-8")
    return re.sub(r"(?m)^--include (\w+)$", lambda line: _read(line[1]), text)


class Script:
    """A Lua script, which first checks its rights, since Redis rolls no failed script back."""

    def __init__(self, name: str, folder: str = "store/lua", *, allow_oom: bool = False) -> None:
        """With `allow_oom`, a script that a full Redis would refuse runs there too."""
        shebang, _, body = _read(name, folder).partition("\n")
        commands = sorted(set(re.findall(r"redis\.call\('(\w+)'", body)))
        checks = [f"need('{name}'{', KEYS[1]' * COMMANDS[name]})" for name in commands]
        shebang += " flags=allow-oom" * allow_oom
        self.source = "\n".join([shebang, _read("need"), *checks, body])
        self.sha = hashlib.sha1(self.source.encode(), usedforsecurity=False).hexdigest()
