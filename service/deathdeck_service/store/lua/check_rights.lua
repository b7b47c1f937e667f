#!lua flags=allow-oom
-- Fails if the user lacks a right, or if Redis refuses writes for any cause but being full.
-- ARGV[1]: commands with sample arguments, as JSON.
for _, command in ipairs(cjson.decode(ARGV[1])) do need(unpack(command)) end
