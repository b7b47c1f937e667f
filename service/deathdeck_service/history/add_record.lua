#!lua flags=allow-oom
-- Gives a finished match the next number in its app's export, and counts it, once.
-- KEYS: the export, its last number, and the day's count. ARGV: the match's id, and the seconds to
-- keep a count.
local last = tonumber(redis.call('GET', KEYS[2]) or '0')
if not redis.call('ZSCORE', KEYS[1], ARGV[1]) then
  -- Never behind the clock, so that a cursor from before a restore is behind every new number.
  local time = redis.call('TIME')
  last = math.max(last + 1, time[1] * 1000 + math.floor(time[2] / 1000))
  redis.call('ZADD', KEYS[1], string.format('%d', last), ARGV[1])
  redis.call('INCRBY', KEYS[3], '1')
  redis.call('EXPIRE', KEYS[3], ARGV[2])
end
-- For a repeat too, since WAIT confirms only what its own connection has written.
redis.call('SET', KEYS[2], string.format('%d', last))
