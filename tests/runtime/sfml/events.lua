-- Every kind of event, and a window that sends some.
local check = require("check")
local test, equal = check.test, check.equal

local point = sf.Vector2i.new(-3, 4)
local key = {
    code = sf.Keyboard.Key.Q, scancode = sf.Keyboard.Scan.A, alt = true, control = false, shift = true, system = false,
}
local click = { button = sf.Mouse.Button.Right, position = point }
local touch = { finger = 2, position = point }
local kinds = {
    Closed = {},
    Resized = { size = sf.Vector2u.new(3, 4) },
    FocusLost = {},
    FocusGained = {},
    TextEntered = { unicode = 0x1F600 },
    KeyPressed = key,
    KeyReleased = key,
    MouseWheelScrolled = { wheel = sf.Mouse.Wheel.Horizontal, delta = -1.5, position = point },
    MouseButtonPressed = click,
    MouseButtonReleased = click,
    MouseMoved = { position = point },
    MouseMovedRaw = { delta = point },
    MouseEntered = {},
    MouseLeft = {},
    JoystickButtonPressed = { joystickId = 1, button = 2 },
    JoystickButtonReleased = { joystickId = 1, button = 2 },
    JoystickMoved = { joystickId = 1, axis = sf.Joystick.Axis.PovY, position = 50.0 },
    JoystickConnected = { joystickId = 1 },
    JoystickDisconnected = { joystickId = 1 },
    TouchBegan = touch,
    TouchMoved = touch,
    TouchEnded = touch,
    SensorChanged = { type = sf.Sensor.Type.Gravity, value = sf.Vector3f.new(0, 9.5, 0) },
}

for kind, fields in pairs(kinds) do
    test(kind, function()
        local payload = sf["Event_" .. kind].new()
        for name, value in pairs(fields) do
            payload[name] = value
        end
        local event = sf.Event.new(payload):copy()
        equal(event:type(), kind)
        for other in pairs(kinds) do
            equal(event["is" .. other](event), other == kind)
            equal(event["getIf" .. other](event) ~= nil, other == kind)
        end
        for name, value in pairs(fields) do
            equal({ event:get()[name], event["getIf" .. kind](event)[name] }, { value, value })
        end
    end)
end

test("there is no other kind", function()
    local count = 0
    for name in pairs(sf) do
        count = count + (name:match("^Event_") and assert(kinds[name:sub(7)], name) and 1 or 0)
    end
    equal(count, 23)
end)

test("a payload is live, and keeps its event", function()
    local event = sf.Event.new(sf.Event_Resized.new())
    event:get().size.x = 7
    local payload = event:getIfResized()
    event = nil
    collectgarbage()
    equal(payload.size.x, 7)
end)

local function awaitEvent(window, kind, accept)
    return check.await(kind, function()
        for event in function() return window:pollEvent() end do
            if event:type() == kind and accept(event:get()) then
                return event:get()
            end
        end
    end)
end

test("a window reports a new size and the mouse", function()
    local window <close> = sf.RenderWindow.new(sf.VideoMode.new({ 180, 60 }), "é中😀", sf.Style.Default)
    assert(window:isOpen() and window:getNativeHandle():toInteger() ~= 0)
    -- Clear of other tests' windows, which open in the middle of the screen.
    window:setPosition(40, 40)
    -- Windows keeps a window wide enough for the buttons of its title bar.
    window:setSize(200, 70)
    awaitEvent(window, "Resized", function(resized) return resized.size == sf.Vector2u.new(200, 70) end)
    equal({ window:getSizeXY() }, { 200, 70 })

    sf.Mouse.setPosition({ 12, 34 }, window)
    awaitEvent(window, "MouseMoved", function(moved) return moved.position == sf.Vector2i.new(12, 34) end)
    equal(sf.Mouse.getPosition(window), sf.Vector2i.new(12, 34))

    -- The driver resizes its buffers at the next swap.
    window:display()
    window:clear(sf.Color.Cyan)
    local texture = sf.Texture.new(window:getSize())
    texture:update(window)
    equal(texture:copyToImage():getPixel({ 5, 5 }), sf.Color.Cyan)

    window:close()
    equal(table.pack(window:isOpen(), window:pollEvent()), table.pack(false, nil))
end)

test("keys and scancodes", function()
    equal(sf.Keyboard.delocalize(sf.Keyboard.Key.Escape), sf.Keyboard.Scan.Escape)
    equal(sf.Keyboard.localize(sf.Keyboard.Scan.Escape), sf.Keyboard.Key.Escape)
    equal(sf.Keyboard.getDescription(sf.Keyboard.Scan.Escape), "Escape")
    equal(sf.Keyboard.isKeyPressed(sf.Keyboard.Scan.F12), sf.Keyboard.isKeyPressed(sf.Keyboard.Key.F12))
end)

test("a context has what was asked of it", function()
    local context <close> = sf.Context.new({ depthBits = 24, stencilBits = 8 }, { 4, 4 })
    assert(context:setActive(true) and context:getSettings().stencilBits >= 8)
    assert(sf.Context.getActiveContextId() ~= 0)
    assert(not sf.Context.isExtensionAvailable("GL_no_such_extension"))
end)

check.finish()
