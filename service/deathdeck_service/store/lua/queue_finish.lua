#!lua flags=allow-oom
-- Removes a leased entry, or makes it due again, unless it has been added or claimed since.
-- KEYS: as for queue_claim.lua. ARGV: the entry, the end of its lease, and its next time or ''.
if tonumber(redis.call('ZSCORE', KEYS[1], ARGV[1])) ~= tonumber(ARGV[2]) then return end
if ARGV[3] == '' then redis.call('ZREM', KEYS[1], ARGV[1])
else redis.call('ZADD', KEYS[1], ARGV[3], ARGV[1]) end
redis.call('ZREM', KEYS[2], ARGV[1])
redis.call('HDEL', KEYS[3], redis.sha1hex(ARGV[1]))
