local check = dofile(arg[0]:match("^(.*[/\\])") .. "../runtime/sfml/check.lua")
local equal, raises = check.equal, check.raises
local idioms = require "idioms"

local function results(...) return table.concat({ string.format(("%s "):rep(select("#", ...)), ...) }) end

-- Pointers to plain structs
local point = idioms.Point.new()
idioms.bump(point)
equal(idioms.readX(point), 2)
equal(idioms.readX({ x = 7 }), 7)
equal(idioms.total({ point, { x = 3 } }), 5)
equal(idioms.lastX({ point, { x = 3 } }), 3)
local follower = idioms.Follower.new()
follower:follow(idioms.Point.new())
collectgarbage()
collectgarbage()
equal(follower:x(), 1)
local tracker = idioms.Tracker.new(idioms.Point.new())
collectgarbage()
collectgarbage()
equal(tracker:x(), 1)

-- Numbers and text that a call writes
equal(results(idioms.halve(5)), "true 2.5 ")
equal(results(idioms.window(true, 4)), "4 false ")
equal(results(idioms.window(nil, 4)), "-4 nil ")
equal(results(idioms.window()), "0 nil ")
equal(results(idioms.measure()), "3 px ")
equal(table.concat(idioms.grow({ 1 }), " "), "1 9")
local numbers, sizes = idioms.append({ 1 })
equal(results(#numbers, numbers[2], #sizes, sizes[1]), "2 9 1 2 ")
equal(idioms.listen(2), 2)
equal(idioms.fillUp("ab", 5), "ab...")
raises("needs a larger capacity", idioms.fillUp, "abcde", 5)
raises("at most", idioms.fillUp, "", 1 << 40)

-- C callbacks
local words = {}
idioms.eachWord(function(word, index) words[index] = word end)
equal(table.concat(words, " "), "one two")
local button = idioms.Button.new()
button:onClick(function(context) return context == idioms.context() and 7 or 0 end)
collectgarbage()
equal(button:click(idioms.context()), 7)

-- Text stays text
equal(idioms.print("100%s %n"), "100%s %n")
equal(idioms.length("he\0llo"), 6)
assert(not pcall(idioms.length, "hello", "world"))

-- Opaque pointers
assert(idioms.isCurrent(idioms.context()) and idioms.context() == idioms.context())
equal(idioms.noContext(), nil)
raises("expected idioms::Context*, got idioms::Texture", idioms.isCurrent, idioms.texture())
raises("read-only", idioms.isCurrent, idioms.constContext())
raises("expected idioms::Context*", idioms.isCurrent, io.stdout)
assert(not pcall(idioms.isCurrent, nil))
equal(idioms.runHook(idioms.negation(), 3), -3)
raises("expected idioms::Hook", idioms.runHook, idioms.context(), 3)
assert(not pcall(idioms.runHook, nil, 3))

-- An overload that a wider one hides
equal(results(idioms.bits(1), idioms.bits_short(1)), "64 16 ")

-- Fields
local settings = idioms.Settings.new()
local function set(field, value) settings[field] = value end
set("texture", idioms.texture())
assert(settings.texture == idioms.texture())
set("texture", nil)
equal(settings.texture, nil)
set("path", ("long"):rep(20))
collectgarbage()
equal(settings.path, ("long"):rep(20))
set("path", nil)
equal(settings.path, nil)
set("kind", 7)
set("delta", -8)
raises("fits in 3 bits", set, "kind", 8)
raises("fits in 4 bits", set, "delta", 8)
equal(results(settings.kind, settings.delta), "7 -8 ")

-- Copies
for _, class in ipairs { idioms.Owner, idioms.Outer, idioms.Frozen } do assert(not pcall(class.new, class.new())) end
idioms.Viewer.new(idioms.Viewer.new())

-- A precondition holds for a default too
local pool = idioms.Pool.new()
equal(pool:at(1), 6)
raises("requires", pool.at, pool, 2)

-- Containers
pool[0] = 4
equal(#pool, 2)
raises("out of range", function() return pool[2] end)
local seen = {}
for index, item in pairs(pool) do seen[#seen + 1] = index .. "=" .. item end
equal(table.concat(seen, " "), "0=4 1=6")
seen = {}
for index, number in pairs(idioms.Countdown.new()) do seen[index] = number end
equal(table.concat(seen, " "), "3 2 1")
seen = {}
for index, entry in pairs(idioms.Entries.new()) do seen[index] = entry.first .. entry.second end
equal(table.concat(seen, " "), "a0 b1")
local triple = idioms.Triple.new()
triple[2] = 1
equal(results(#triple, table.unpack(triple:toTable())), "3 7 8 1 ")
raises("out of range", function() return triple[3] end)
equal(results(table.unpack(idioms.switches())), "false true false ")
local dictionary = idioms.Dictionary.new()
equal(dictionary:toBoolean(), false)
dictionary:setAt("size", 3)
equal(results(dictionary:getAt("size"), #dictionary, dictionary:toBoolean()), "3 1 true ")

-- Streams
equal(tostring(dictionary), "1 items")
equal(idioms.firstNumber(" 12 13"), 12)

-- Templates
local vector = idioms.Vec3.new()
vector.r, vector.y, vector.z = 1, 2, 4
equal(idioms.sum(vector), 7.0)
equal(results(idioms.twice(4), idioms.twice("ab")), "8 abab ")
