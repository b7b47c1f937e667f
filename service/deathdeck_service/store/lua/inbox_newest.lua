#!lua flags=no-writes
-- Returns the newest listings in a player's list that have any of these facets, and their entries.
-- KEYS: the player, and the index of their list. ARGV: the listing to start below, how many to
-- return, and then the facets.
local found, listings, entries = {}, {}, {}
for n = 3, #ARGV do
  local prefix = ARGV[n] .. ' '
  local from, to = '(' .. prefix .. ARGV[1], '[' .. prefix
  for _, member in ipairs(redis.call('ZREVRANGEBYLEX', KEYS[2], from, to, 'LIMIT', '0', ARGV[2])) do
    found[#found + 1] = string.sub(member, #prefix + 1)
  end
end
table.sort(found, function(a, b) return a > b end)
for n = 1, math.min(#found, tonumber(ARGV[2])) do
  listings[n], entries[n] = found[n], redis.call('HGET', KEYS[1], 'listed:' .. found[n])
end
return {listings, entries}
