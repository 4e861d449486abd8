-- Makes, uses and destroys the objects of examples/box2d in a seeded order, with stale and foreign ones, and from inside
-- its listeners. Each call must return or raise. The numbers stay sane, because Box2D asserts those itself.
local b2 = require "physics"
math.randomseed(math.tointeger(os.getenv("FUZZ_SEED")) or 1)

local pools = { world = {}, body = {}, fixture = {}, joint = {}, contact = {}, shape = {} }
local counts, depth, step = { returned = 0, raised = 0, contacts = 0, destroyed = 0 }, 0, nil

local function keep(kind, object)
    local pool = pools[kind]
    pool[math.min(#pool + 1, math.random(kind == "world" and 2 or 8))] = object or pool[1]
end

local function any(kind)
    local pool = pools[math.random(30) == 1 and "body" or kind]
    return pool[math.random(math.max(#pool, 1))]
end

local function onContact(_, contact)
    counts.contacts = counts.contacts + 1
    keep("contact", contact)
    keep("fixture", contact:GetFixtureA())
    keep("body", contact:GetFixtureB():GetBody())
    step()
end

local function makeWorld()
    local world = b2.b2World.new({ 0, 10 })
    world:SetContactListener(b2.Luab2ContactListener.new({ BeginContact = onContact, EndContact = onContact }))
    keep("world", world)
end

local function makeFixture(body)
    local box = b2.b2PolygonShape.new()
    box:SetAsBox(1, 1)
    keep("fixture", body:CreateFixture(box, 1))
end

local function makeBody()
    local definition = b2.b2BodyDef.new()
    definition.type, definition.position = b2.b2BodyType.b2_dynamicBody, { math.random(4), math.random(4) }
    local body = any("world"):CreateBody(definition)
    keep("body", body)
    makeFixture(body)
end

local function destroyBody()
    any("world"):DestroyBody(any("body"))
    counts.destroyed = counts.destroyed + 1
end

local actions = {
    makeBody, makeBody, destroyBody, destroyBody,
    function() return math.random(20) == 1 and makeWorld() end,
    function() makeFixture(any("body")) end,
    function()
        local first, second, definition = any("body"), any("body"), b2.b2RevoluteJointDef.new()
        assert(first ~= second and first:GetWorld() == second:GetWorld())
        definition:Initialize(first, second, { 0, 0 })
        keep("joint", first:GetWorld():CreateJoint(definition))
    end,
    function() any("world"):DestroyJoint(any("joint")) end,
    function()
        local fixture = any("fixture");
        (math.random(4) == 1 and any("body") or fixture:GetBody()):DestroyFixture(fixture)
    end,
    function() any("world"):Step(1 / 60, 2, 1) end,
    function() any("body"):SetEnabled(math.random(4) > 1) end,
    function() keep("body", any("world"):GetBodyList()) end,
    function() keep("body", any("body"):GetNext()) end,
    function() keep("fixture", any("body"):GetFixtureList()) end,
    function() keep("contact", any("world"):GetContactList()) end,
    function() keep("fixture", any("contact"):GetFixtureB()) end,
    function() keep("shape", any("fixture"):GetShape()) end,
    function() return any("shape").m_count end,
    function() return any("joint"):GetJointAngle(), keep("body", any("joint"):GetBodyA()) end,
    function() local _ <close> = math.random(10) == 1 and any(math.random(4) == 1 and "world" or "body") or nil end,
    function() collectgarbage(math.random(20) == 1 and "collect" or "step") end,
}

function step()
    if depth < 3 then
        depth = depth + 1
        local outcome = pcall(actions[math.random(#actions)]) and "returned" or "raised"
        counts[outcome], depth = counts[outcome] + 1, depth - 1
    end
end

makeWorld()
for _ = 1, 10000 do step() end
for name, count in pairs(counts) do
    assert(count > 50, ("only %d %s"):format(count, name))
end
