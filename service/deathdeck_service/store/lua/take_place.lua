#!lua
-- Takes one of a limited number of places. Returns 1 if the member has one, and 0 if all are taken.
-- KEYS[1]: the places, scored by when each was taken.
-- ARGV: the member, now, the number of places, the set's life in seconds, and the oldest time to keep.
redis.call('ZREMRANGEBYSCORE', KEYS[1], '0', ARGV[5])
if redis.call('ZSCORE', KEYS[1], ARGV[1]) then return 1 end
if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[3]) then return 0 end
redis.call('ZADD', KEYS[1], ARGV[2], ARGV[1])
redis.call('EXPIRE', KEYS[1], ARGV[4])
return 1
