-- Crates fall, and break where they hit the ground: luasf run crates.lua
-- The environment variable FRAMES makes it stop by itself.
local b2 = require "physics"
local frameLimit = tonumber(os.getenv("FRAMES") or "") or math.huge
local pixelsPerMetre = 40

local world = b2.b2World.new({ 0, 10 })
--- A body is one userdata for as long as it exists, so it can be a key.
---@type table<any, sf.RectangleShape>
local shapes = {}

---@param kind integer
---@param centre sf.Vector2f In metres, like the size.
---@param size sf.Vector2f
---@param color sf.Color
---@return any body
local function addBox(kind, centre, size, color)
    local definition, box = b2.b2BodyDef.new(), b2.b2PolygonShape.new()
    definition.type, definition.position = kind, { centre.x, centre.y }
    box:SetAsBox(size.x / 2, size.y / 2)
    local body = world:CreateBody(definition)
    body:CreateFixture(box, 1)

    local shape = sf.RectangleShape.new(size * pixelsPerMetre)
    shape:setOrigin(shape:getGeometricCenter())
    shape:setFillColor(color)
    shapes[body] = shape
    return body
end

local ground = addBox(b2.b2BodyType.b2_staticBody, sf.Vector2f.new(8, 11), sf.Vector2f.new(16, 1), sf.Color.Green)

-- The world cannot change while it steps, so the listener only notes the crates.
---@type table<userdata, true>
local landed = {}
world:SetContactListener(b2.Luab2ContactListener.new({
    BeginContact = function(_, contact)
        local first, second = contact:GetFixtureA():GetBody(), contact:GetFixtureB():GetBody()
        if first == ground or second == ground then
            landed[first == ground and second or first] = true
        end
    end,
}))

local window = sf.RenderWindow.new(sf.VideoMode.new({ 640, 480 }), "Crates")
window:setFramerateLimit(60)
local frames, broken = 0, 0
while window:isOpen() and frames < frameLimit do
    local event = window:pollEvent()
    while event do
        if event:isClosed() then
            window:close()
        end
        event = window:pollEvent()
    end

    if frames % 10 == 0 then
        local centre = sf.Vector2f.new(2 + frames // 10 * 5 % 13, 0)
        addBox(b2.b2BodyType.b2_dynamicBody, centre, sf.Vector2f.new(1, 1), sf.Color.new(240, 120, 40))
    end
    world:Step(1 / 60, 6, 2)
    for crate in pairs(landed) do
        world:DestroyBody(crate)
        landed[crate], shapes[crate], broken = nil, nil, broken + 1
    end

    window:clear(sf.Color.new(24, 28, 40))
    for body, shape in pairs(shapes) do
        local position = body:GetPosition()
        shape:setPosition(position.x * pixelsPerMetre, position.y * pixelsPerMetre)
        shape:setRotation(sf.radians(body:GetAngle()))
        window:draw(shape)
    end
    window:display()
    frames = frames + 1
end
print(("%d crates broke, and %d bodies are left"):format(broken, world:GetBodyCount()))
