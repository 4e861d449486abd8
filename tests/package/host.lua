-- Runs the script that is the first argument as tests/runtime/callbacks/ScriptHost.cpp does, but without `takeError`.
local path = arg[1]
argument = arg[2]
package.path = path:gsub("[^/]*$", "?.lua;", 1) .. package.path
assert(sf.PlaybackDevice.setDeviceToNull())
dofile(path)
