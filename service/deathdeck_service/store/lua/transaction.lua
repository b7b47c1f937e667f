#!lua
-- Makes all of a list of writes, or none. Returns 1 if they are made, and 0 if a guard fails.
-- KEYS[1]: the mark that this transaction has run. The rest: every key that the plan names.
-- ARGV[1]: the plan, as JSON.
--   guards: the expected reply, and then a command that reads
--   writes: commands. An HSET with no value takes the next of the other ARGV.
--   indexes: the arguments of reindex
--include reindex
local types = {
  HSET = 'hash', HDEL = 'hash', RPUSH = 'list', LSET = 'list', SADD = 'set', SREM = 'set',
  ZADD = 'zset', ZREM = 'zset', ZREMRANGEBYSCORE = 'zset',
}
local function need_type(key, wanted)
  local found = wanted and redis.call('TYPE', key).ok
  if found ~= wanted and found ~= 'none' then error({err = 'WRONGTYPE a key has another type'}) end
end

if redis.call('EXISTS', KEYS[1]) == 0 then
  local plan = cjson.decode(ARGV[1])
  for _, guard in ipairs(plan.guards) do
    need(unpack(guard, 2))
    if tostring(redis.call(unpack(guard, 2)) or '') ~= guard[1] then return 0 end
  end
  local blob = 2
  for _, write in ipairs(plan.writes) do
    if #write == 3 and write[1] == 'HSET' then write[4], blob = ARGV[blob], blob + 1 end
    need(unpack(write))
    need_type(write[2], types[write[1]])
  end
  for _, index in ipairs(plan.indexes) do
    need_type(index[1], 'zset')
    need_type(index[2], 'hash')
  end
  for _, write in ipairs(plan.writes) do redis.call(unpack(write)) end
  for _, index in ipairs(plan.indexes) do reindex(unpack(index)) end
end
-- For a repeat too, since WAIT confirms only what its own connection has written.
redis.call('SET', KEYS[1], '', 'EX', '10')
return 1
