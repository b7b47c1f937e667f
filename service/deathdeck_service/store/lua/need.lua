-- Fails unless the Redis user may run this command. scripts.py puts it at the top of each script.
local function need(command, first, ...)
  if not redis.acl_check_cmd(command, unpack({first, ...})) then
    local prefix = string.match(first or '', '^%a+:') or ''
    error({err = "NOPERM no permissions to run the '" .. command .. "' command on " .. prefix})
  end
end
