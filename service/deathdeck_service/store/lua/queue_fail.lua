#!lua flags=allow-oom
-- Counts a failed attempt. Returns 1 if the entry will be retried, and 0 if it is set aside.
-- KEYS: as for queue_claim.lua, and then the failures.
-- ARGV: the entry, the reason, now, how many failures to keep and for how many seconds (0 for no
-- limit), and then the time of each retry.
local entry, name = ARGV[1], redis.sha1hex(ARGV[1])
if not redis.call('ZSCORE', KEYS[1], entry) then return 1 end
local retry_at = ARGV[5 + redis.call('HINCRBY', KEYS[3], name, '1')]
redis.call('EXPIRE', KEYS[3], '604800')
if retry_at then
  redis.call('ZADD', KEYS[1], retry_at, entry)
  redis.call('ZADD', KEYS[2], retry_at, entry)
  return 1
end
redis.call('ZADD', KEYS[4], ARGV[3], ARGV[2] .. '\n' .. entry)
if ARGV[4] ~= '0' then
  redis.call('ZREMRANGEBYRANK', KEYS[4], '0', tostring(-ARGV[4] - 1))
  redis.call('EXPIRE', KEYS[4], ARGV[5])
end
redis.call('ZREM', KEYS[1], entry)
redis.call('ZREM', KEYS[2], entry)
redis.call('HDEL', KEYS[3], name)
return 0
