#!lua flags=allow-oom
-- Updates one match in a player's list, and appends events. Returns 0 if the player is gone.
-- KEYS: the player, the index of their list, their events, and their channel.
-- ARGV: the listing, its entry or '', its facets, how many ended matches and events to keep, and
-- then the events.
--include reindex
local player, index, events, channel = unpack(KEYS)
local listing, entry, facets, ended_kept, events_kept = unpack(ARGV)
if redis.call('HEXISTS', player, 'profile') == 0 then return 0 end

local function list(listing, facets, entry)
  reindex(index, player, listing, facets)
  if facets == '' then redis.call('HDEL', player, 'entry:' .. listing)
  else redis.call('HSET', player, 'entry:' .. listing, entry) end
end
-- Updates come in any order. An ending wins even if a restore has set the version back.
local function stage(stored)
  local read = cjson.decode(stored)
  return read.version + (read.ending == cjson.null and 0 or 2 ^ 40)
end
local before = redis.call('HGET', player, 'entry:' .. listing)
if entry ~= '' and (not before or stage(entry) >= stage(before)) then list(listing, facets, entry) end
if redis.call('ZLEXCOUNT', index, '[ended ', '(ended ~') > tonumber(ended_kept) then
  local oldest = redis.call('ZRANGE', index, '[ended ', '+', 'BYLEX', 'LIMIT', '0', '1')[1]
  list(string.match(oldest, ' (.*)'), '')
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
