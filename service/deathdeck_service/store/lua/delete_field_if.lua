#!lua flags=allow-oom
-- Deletes a field of a hash if it still has a value.
-- KEYS[1]: the hash. ARGV: the field, and the value.
if redis.call('HGET', KEYS[1], ARGV[1]) == ARGV[2] then redis.call('HDEL', KEYS[1], ARGV[1]) end
