#!lua
-- Adds to a counter that lasts two minutes, and returns it. KEYS[1]: the counter. ARGV[1]: how much.
local count = redis.call('INCRBY', KEYS[1], ARGV[1])
redis.call('EXPIRE', KEYS[1], '120', 'NX')
return count
