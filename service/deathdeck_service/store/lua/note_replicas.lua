#!lua flags=allow-oom
-- Records that the primary has a replica now. It is also the write that a lone WAIT confirms.
-- KEYS[1]: the record. ARGV: the primary's replication id, and the record's life in milliseconds.
return redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
