#!lua
-- Adds an emote, as `<time> <seat> <emote> <request>`. Returns it and whether it was there already,
-- or nothing if the seat has sent too many in the last minute.
-- KEYS: the match's emotes, and their channel.
-- ARGV: the seat, the emote, the request's id, now, the limit, and how many to keep for how long.
local seat, emote, request, now, limit, kept, seconds = unpack(ARGV)
local recent, at = 0, tonumber(now)
for _, sent in ipairs(redis.call('ZRANGE', KEYS[1], '0', '-1')) do
  local its_time, its_seat, its_request = string.match(sent, '(%d+) (%d+) %S+ (%S+)')
  if its_request == request then
    redis.call('EXPIRE', KEYS[1], seconds) -- WAIT confirms only what its own connection has written
    return {sent, 1}
  end
  if its_seat == seat and now - its_time < 60000 then recent = recent + 1 end
  at = math.max(at, its_time + 1)
end
if recent >= tonumber(limit) then return false end
at = string.format('%d', at)
local sent = table.concat({at, seat, emote, request}, ' ')
redis.call('ZADD', KEYS[1], at, sent)
redis.call('ZREMRANGEBYRANK', KEYS[1], '0', string.format('%d', -kept - 1))
redis.call('EXPIRE', KEYS[1], seconds)
redis.call('SPUBLISH', KEYS[2], '')
return {sent, 0}
