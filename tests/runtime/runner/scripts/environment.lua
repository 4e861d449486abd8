assert(arg[-1]:find("luasf-run", 1, true))
assert(arg[0]:find("é 中@/environment.lua", 1, true))
assert(table.concat(arg, "|") == "two words|é中|--flag")
assert(table.concat({ ... }, "|") == "two words|é中|--flag")
assert(io.open(arg[0])):close()

assert(require("sibling") == "sibling")
assert(require("folder") == "folder")
assert(require("LuaSF") == sf)

local called = false
assert(require("probe").callDuringWait(function() called = true end))
assert(called)
