local check = dofile((...):match("^(.*[/\\])") .. "check.lua")
local same, raises = check.same, check.raises

local Hunter = {}
Hunter.__index = Hunter

local lent
function Hunter:think(body, senses)
    lent, body.name = body, body.name .. "!"
    return { x = self.hunger + #senses, y = 0, z = 0 }
end

local function hunter(fields) return core.LuaBrain.new(setmetatable(fields, Hunter)) end

local creature = core.Creature.new()
creature:own(hunter { hunger = 1 })
creature:share(hunter { hunger = 2, mood = function() return "wild" end })
check.collect()
same(creature:live(), "calm3wild4body!!")
raises("only lent", function() return lent.name end)
raises("the method think must be a function", core.LuaBrain.new, {})

local meddler = core.Creature.new()
meddler:own(core.LuaBrain.new(function() meddler:own(hunter { hunger = 0 }) end))
raises("in use by a call that has not returned", meddler.live, meddler)

same(creature.onMeet, nil)
creature.onMeet = function(body, other) body.name = other and other.name or "alone" end
check.collect()
creature:meet()
local greet = creature:greeter()
same(greet("hello ", 2), "hello alone2")
creature.onMeet(core.Entity.new("a"), core.Entity.new("b"))
creature.onMeet = nil
same(creature.onMeet, nil)
raises("argument 2: expected integer", greet, "", "")

same(core.Creature.new():greeter()("", check.collect() or 1), "body1")
do
    local _ <close> = creature
end
raises("is closed", greet, "", 1)
