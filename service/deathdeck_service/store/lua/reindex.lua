-- Lists a match in an index under these facets alone. See listing.py.
local function reindex(index, facets_of, listing, facets)
  local old = redis.call('HGET', facets_of, listing) or ''
  if old == facets then return end
  for facet in string.gmatch(old, '%S+') do redis.call('ZREM', index, facet .. ' ' .. listing) end
  for facet in string.gmatch(facets, '%S+') do
    redis.call('ZADD', index, '0', facet .. ' ' .. listing)
  end
  if facets == '' then redis.call('HDEL', facets_of, listing)
  else redis.call('HSET', facets_of, listing, facets) end
end
