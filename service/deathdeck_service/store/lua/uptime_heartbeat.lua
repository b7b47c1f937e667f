#!lua
-- Records a heartbeat in each bucket that has turns due, and the outage before it if there was one.
-- Returns the buckets' records. A full Redis refuses it, just as it refuses moves.
-- KEYS: the buckets' records, and then their queues of turns.
-- ARGV: the least time between two writes, the shortest outage, and how many outages to keep.
local time = redis.call('TIME')
local now, buckets = time[1] * 1000 + math.floor(time[2] / 1000), #KEYS / 2
local found = redis.call('MGET', unpack(KEYS, 1, buckets))
for n = 1, buckets do
  local readable, uptime = pcall(cjson.decode, found[n])
  if found[n] and (not readable or redis.call('EXISTS', KEYS[buckets + n]) == 0) then
    redis.call('DEL', KEYS[n])
    found[n] = false
  elseif found[n] and math.abs(now - uptime.pulse) > tonumber(ARGV[1]) then
    local outages = uptime.outages or {}
    if now - uptime.pulse > tonumber(ARGV[2]) then table.insert(outages, {uptime.pulse, now}) end
    if #outages > tonumber(ARGV[3]) then table.remove(outages, 1) end
    -- cjson would write an empty list as an object.
    uptime.pulse, uptime.outages = now, outages[1] and outages or nil
    found[n] = cjson.encode(uptime)
    redis.call('SET', KEYS[n], found[n])
  end
end
return found
