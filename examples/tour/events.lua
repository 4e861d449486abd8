-- Prints each event, and marks each click with a dot that fades: luasf run examples/tour/events.lua
local window <close> = sf.RenderWindow.new(sf.VideoMode.new({ 480, 320 }), "Events")
window:setFramerateLimit(60)
local marks = {}

-- One handler for each kind of event that matters, under the kind's name.
local handlers = {}
function handlers.Closed() window:close() end

---@param key sf.Event.KeyPressed
function handlers.KeyPressed(key)
    if key.code == sf.Keyboard.Key.Escape then window:close() end
end

---@param resized sf.Event.Resized
function handlers.Resized(resized)
    window:setView(sf.View.new(sf.FloatRect.new({ 0, 0 }, sf.Vector2f.new(resized.size))))
end

---@param click sf.Event.MouseButtonPressed
function handlers.MouseButtonPressed(click)
    table.insert(marks, { place = window:mapPixelToCoords(click.position), age = sf.Clock.new() })
end

local dot, lifetime = sf.CircleShape.new(16), sf.seconds(2)
dot:setOrigin(16, 16)
while window:isOpen() do
    for event in window:events() do
        print(event)
        local handler = handlers[event:type()]
        if handler then handler(event:get()) end
    end
    while marks[1] and marks[1].age:getElapsedTime() > lifetime do table.remove(marks, 1) end

    window:clear()
    for _, mark in ipairs(marks) do
        dot:setPosition(mark.place)
        dot:setFillColor(255, 160, 0, 255 * math.max(0, 1 - mark.age:getElapsedTime() / lifetime))
        window:draw(dot)
    end
    window:display()
end
