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
same(lent.name, "body!!")
raises("the method think must be a function", core.LuaBrain.new, {})

do
    local Class, brain = setmetatable({}, Hunter), nil
    Class.__index = Class
    function Class:mood() return core.Brain.mood(brain) .. self.hunger end
    function Class:grow(by) return 10 * core.Brain.grow(self, by) end
    function Class.depth(_, level) return level > 0 and 1 + brain:depth(level - 1) or 0 end
    local fields = setmetatable({ hunger = 1 }, Class)
    brain = core.LuaBrain.new(fields)
    same({ brain:mood(), core.Brain.mood(brain), brain:grow(1), brain.size }, { "calm1", "calm1", 10, 1 })
    same(brain:depth(3), 3)

    brain.hunger = brain.hunger + 1
    function Class:describe() return self.hunger end
    function core.Brain:twice() return 2 * self:describe() end
    same({ fields.hunger, brain:twice(), brain.missing }, { 2, 4 })

    function Class.mood() return "reloaded" end
    same(brain:mood(), "reloaded")
    Class.mood = nil
    same(brain:mood(), "calm")
    function Class:mood() return core.Brain.think(self, core.Entity.new(""), {}) end
    raises("pure virtual", brain.mood, brain)

    local owner = core.Creature.new()
    owner:own(brain)
    check.collect()
    same(owner:feed(), 20)
end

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
