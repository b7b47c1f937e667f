#!lua flags=no-writes
-- Returns how many events a player has had and, if they are all still kept, those after a cursor.
-- KEYS: the player, and their events. ARGV[1]: the cursor, or '' for the present.
local count = tonumber(redis.call('HGET', KEYS[1], 'events') or 0)
local behind = count - (tonumber(ARGV[1]) or count)
if behind < 0 or behind > redis.call('LLEN', KEYS[2]) then return {count} end
if behind == 0 then return {count, {}} end
return {count, redis.call('LRANGE', KEYS[2], tostring(-behind), '-1')}
