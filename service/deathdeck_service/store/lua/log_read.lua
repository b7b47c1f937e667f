#!lua flags=no-writes
-- Returns how many versions of a match are packed, and the entries of those asked for that are not.
-- KEYS: the match, and its log. ARGV: the first and the last version.
-- With pcall, since the log of a match whose own key is damaged still shows who may delete it.
local packed = tonumber(redis.pcall('HGET', KEYS[1], 'packed')) or 0
local first, last = math.max(0, ARGV[1] - 1 - packed), ARGV[2] - 1 - packed
if last < 0 then return {packed, {}} end
return {packed, redis.call('LRANGE', KEYS[2], string.format('%d', first), string.format('%d', last))}
