-- Draws a sunset without opening a window, and saves it: luasf run examples/picture.lua [FILE.png]
local path = arg[1] or "picture.png"
local width, height, horizon = 640, 400, 280

---@param x number
---@param y number
---@param color sf.Color
---@return sf.Vertex
local function vertex(x, y, color)
    local result = sf.Vertex.new()
    result.position = sf.Vector2f.new(x, y)
    result.color = color
    return result
end

local dusk, glow = sf.Color.new(30, 24, 80), sf.Color.new(250, 130, 80)
local sky = sf.VertexArray.new(sf.PrimitiveType.TriangleStrip)
sky:append(vertex(0, 0, dusk))
sky:append(vertex(width, 0, dusk))
sky:append(vertex(0, horizon, glow))
sky:append(vertex(width, horizon, glow))

local sun = sf.CircleShape.new(70, 90)
sun:setOrigin(sun:getGeometricCenter())
sun:setPosition(sf.Vector2f.new(width / 2, horizon - 30))
sun:setFillColor(sf.Color.new(255, 225, 130))

local sea = sf.RectangleShape.new(sf.Vector2f.new(width, height - horizon))
sea:setPosition(sf.Vector2f.new(0, horizon))
sea:setFillColor(sf.Color.new(20, 40, 90))

local canvas = sf.RenderTexture.new(sf.Vector2u.new(width, height))
canvas:clear()
canvas:draw(sky)
canvas:draw(sun)
canvas:draw(sea)

for row = 1, 8 do
    local length = 150 - 15 * row
    local ripple = sf.RectangleShape.new(sf.Vector2f.new(length, 4))
    ripple:setPosition(sf.Vector2f.new((width - length) / 2, horizon + 12 * row))
    ripple:setFillColor(sf.Color.new(255, 225, 130, 230 - 22 * row))
    canvas:draw(ripple)
end
canvas:display()

assert(canvas:getTexture():copyToImage():saveToFile(path), "could not save " .. path)
print("Saved " .. path)
