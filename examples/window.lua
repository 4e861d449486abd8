-- A ball bounces in a window until the window is closed: luasf run examples/window.lua
-- The environment variable FRAMES makes it stop by itself.
local frameLimit = tonumber(os.getenv("FRAMES") or "") or math.huge

local settings = sf.ContextSettings.new()
settings.antiAliasingLevel = 4
local window = sf.RenderWindow.new(
    sf.VideoMode.new(sf.Vector2u.new(640, 480)),
    "Bounce",
    sf.Style.Titlebar | sf.Style.Close,
    sf.State.Windowed,
    settings
)
window:setFramerateLimit(60)

local ball = sf.CircleShape.new(40)
ball:setFillColor(sf.Color.new(240, 120, 40))

local frames = 0
while window:isOpen() and frames < frameLimit do
    for event in window:events() do
        if event:isClosed() then
            window:close()
        end
    end

    ball:setPosition(sf.Vector2f.new(280, 400 - 300 * math.abs(math.sin(frames / 30))))
    window:clear(sf.Color.new(24, 28, 40))
    window:draw(ball)
    window:display()
    frames = frames + 1
end
print(("Drew %d frames"):format(frames))
