#!lua
-- Puts a job in a backlog, in the first round that has none of its app's.
-- KEYS: as for jobs_top_up.lua. ARGV: the queue's number from 0, the job's id, and its app.
local backlog, rounds = KEYS[ARGV[1] * 3 + 2], KEYS[ARGV[1] * 3 + 3]
local current = redis.call('ZRANGE', backlog, '0', '0', 'WITHSCORES')[2] or 0
local round = math.max(current, (redis.call('HGET', rounds, ARGV[3]) or -1) + 1)
round = string.format('%d', round)
if redis.call('ZADD', backlog, 'NX', round, ARGV[2]) == 1 then
  redis.call('HSET', rounds, ARGV[3], round)
end
--include jobs_top_up
