#!lua flags=no-writes
-- Returns a page of a leaderboard: its first place, the board's size, how many players are above
-- all of its own, and its ids and skills.
-- KEYS: the board, and the skills. ARGV: the first place from 0, the page's size, and perhaps the
-- player to put in its middle.
local first, count = tonumber(ARGV[1]), tonumber(ARGV[2])
if ARGV[3] then
  local place = redis.call('ZREVRANK', KEYS[1], ARGV[3])
  if not place then return {0, 0, 0, {}, {}} end
  local last_page = redis.call('ZCARD', KEYS[1]) - count
  first = math.max(0, math.min(place - math.floor(count / 2), last_page))
end
local from, to = string.format('%d', first), string.format('%d', first + count - 1)
local ids = redis.call('ZRANGE', KEYS[1], from, to, 'REV')
local skills = #ids > 0 and redis.call('HMGET', KEYS[2], unpack(ids)) or {}
local above = #ids > 0 and redis.call('ZCOUNT', KEYS[1], '(' .. redis.call('ZSCORE', KEYS[1], ids[1]), '+inf')
return {first, redis.call('ZCARD', KEYS[1]), above or 0, ids, skills}
