#!lua flags=allow-oom
-- Updates one match in a player's list, and appends events. Returns 0 if the player is gone.
-- KEYS: the player, the index of their list, their events, and their channel.
-- ARGV: the listing, its entry or '', the time before which ended matches are no longer stored, how
-- many of those to list all the same, how many events to keep, and then the events.
local player, index, events, channel = unpack(KEYS)
local listing, entry, stored_since, ended_kept, events_kept = unpack(ARGV)
if redis.call('HEXISTS', player, 'profile') == 0 then return 0 end

local function read(listing)
  return cjson.decode(redis.call('HGET', player, 'listed:' .. listing) or 'false')
end
local function unlist(listing, old)
  for _, facet in ipairs(old.facets) do redis.call('ZREM', index, facet .. ' ' .. listing) end
  redis.call('HDEL', player, 'listed:' .. listing)
end
-- Updates come in any order. An ending wins even if a restore has set the version back.
local function stage(read) return read.version + (read.ending == cjson.null and 0 or 2 ^ 40) end
local function trim(facet)
  local from, to = '[' .. facet .. ' ', '(' .. facet .. ' ~'
  if redis.call('ZLEXCOUNT', index, from, to) <= tonumber(ended_kept) then return end
  local oldest = string.match(redis.call('ZRANGE', index, from, to, 'BYLEX', 'LIMIT', '0', '1')[1], ' (.*)')
  local old = read(oldest)
  if old.ending[1] < tonumber(stored_since) then unlist(oldest, old) end
end

local is_news = entry ~= '' and entry ~= redis.call('HGET', player, 'listed:' .. listing)
local old, new = read(listing), is_news and cjson.decode(entry)
if new and (not old or stage(new) >= stage(old)) then
  if old then unlist(listing, old) end
  for _, facet in ipairs(new.facets) do redis.call('ZADD', index, '0', facet .. ' ' .. listing) end
  if new.facets[1] then
    redis.call('HSET', player, 'listed:' .. listing, entry)
    if new.ending ~= cjson.null then trim(new.facets[1]) end
  end
end

for n = 6, #ARGV do
  if not redis.call('LPOS', events, ARGV[n], 'RANK', '-1') then
    redis.call('RPUSH', events, ARGV[n])
    redis.call('LTRIM', events, '-' .. events_kept, '-1')
    redis.call('HINCRBY', player, 'events', '1')
    redis.call('SPUBLISH', channel, '')
  end
end
-- Always a write, since WAIT confirms only what its own connection has written.
local expires_at = string.format('%d', redis.call('PEXPIRETIME', player))
for _, key in ipairs(expires_at == '-1' and {} or {player, index, events}) do
  redis.call('PEXPIREAT', key, expires_at)
end
return 1
