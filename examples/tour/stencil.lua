-- Stripes that show only through a mask, which follows the mouse: luasf run examples/tour/stencil.lua
local settings = sf.ContextSettings.new(0, 8) -- No depth buffer, and a stencil buffer of 8 bits.
local window <close> = sf.RenderWindow.new(sf.VideoMode.new({ 600, 400 }), "Stencil", sf.State.Windowed, settings)
window:setFramerateLimit(60)

local mask = sf.CircleShape.new(110, 6)
mask:setOrigin(mask:getGeometricCenter())
mask:setPosition(300, 200)
local stripe = sf.RectangleShape.new({ 600, 20 })

local Comparison, Update = sf.StencilComparison, sf.StencilUpdateOperation
local writeMask = sf.StencilMode.new(Comparison.Always, Update.Replace, 1, 255, true)
local insideMask = sf.StencilMode.new(Comparison.Equal, Update.Keep, 1)

while window:isOpen() do
    for event in window:events() do
        if event:isClosed() then window:close() end
        local moved = event:getIfMouseMoved()
        if moved then mask:setPosition(sf.Vector2f.new(moved.position)) end
    end
    mask:rotate(sf.degrees(1))

    window:clear(sf.Color.Black, 0)
    window:draw(mask, { stencilMode = writeMask })
    for row = 0, 19 do
        stripe:setPosition(0, 20 * row)
        stripe:setFillColor(255, 255 * row / 19, row % 2 * 160)
        window:draw(stripe, { stencilMode = insideMask })
    end
    window:display()
end
