#!lua flags=allow-oom
-- Refills the RQ queues. If a job has just begun, the other queues' next jobs count as skipped.
-- KEYS: as for jobs_top_up.lua. ARGV[1]: if a job has begun, how many skips put a job first.
local skipped = KEYS[#KEYS]
for n = 4, ARGV[1] and #KEYS - 1 or 0, 3 do
  if redis.call('LLEN', KEYS[n]) == 0 then redis.call('HDEL', skipped, KEYS[n])
  elseif redis.call('HINCRBY', skipped, KEYS[n], '1') >= tonumber(ARGV[1]) then
    redis.call('LMOVE', KEYS[n], KEYS[1], 'LEFT', 'RIGHT')
    redis.call('HDEL', skipped, KEYS[n])
  end
end
--include jobs_top_up
