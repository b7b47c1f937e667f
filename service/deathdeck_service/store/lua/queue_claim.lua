#!lua flags=allow-oom
-- Leases the entries of a LeasedQueue that are due, and returns them.
-- KEYS: the entries, when claimed ones fell due, and their attempts.
-- ARGV: now, the end of the lease, and how many to claim.
local due = redis.call('ZRANGE', KEYS[1], '-inf', ARGV[1], 'BYSCORE', 'LIMIT', '0', ARGV[3], 'WITHSCORES')
local entries = {}
for n = 1, #due, 2 do
  redis.call('ZADD', KEYS[1], ARGV[2], due[n])
  -- A first claim since the entry was added resets its attempts.
  if redis.call('ZADD', KEYS[2], 'NX', due[n + 1], due[n]) == 1 then
    redis.call('HDEL', KEYS[3], redis.sha1hex(due[n]))
  end
  table.insert(entries, due[n])
end
return entries
