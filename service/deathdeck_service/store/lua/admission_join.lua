#!lua
-- Joins the matches that an app is creating just now, and returns those that were there before.
-- KEYS[1]: those matches. ARGV: the match's id, now, the oldest time to keep, and the set's life.
redis.call('ZREMRANGEBYSCORE', KEYS[1], '0', ARGV[3])
local ahead = redis.call('ZRANGE', KEYS[1], '0', '-1')
redis.call('ZADD', KEYS[1], ARGV[2], ARGV[1])
redis.call('PEXPIRE', KEYS[1], ARGV[4])
return ahead
