-- Moves each backlog's next job onto its RQ queue if that is empty, and returns the queues' depths.
-- KEYS: each queue's RQ list, backlog and rounds, and last the counts of being skipped.
local depths = {}
for n = 1, #KEYS - 1, 3 do
  local queue, backlog, rounds = KEYS[n], KEYS[n + 1], KEYS[n + 2]
  local queued, waiting = redis.call('LLEN', queue), redis.call('ZCARD', backlog)
  table.insert(depths, queued + waiting)
  while queued == 0 and waiting > 0 do
    local id = redis.call('ZPOPMIN', backlog)[1]
    if redis.call('EXISTS', 'rq:job:' .. id) == 1 then queued = redis.call('RPUSH', queue, id) end
    waiting = waiting - 1
    if waiting == 0 then redis.call('DEL', rounds) end
  end
end
return depths
