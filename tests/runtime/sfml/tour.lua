-- Plays each example of the tour in a person's place. The arguments are their folder and a font.
local check = require("check")
local test, equal = check.test, check.equal
local folder, fontPath = arg[1], arg[2]
assert(sf.PlaybackDevice.setDeviceToNull())
math.randomseed(1)

local Window = sf.RenderWindow
local display = Window.display
require("LuaSF.game").folder = function() return folder end
function Window.setFramerateLimit() end
function sf.Clock.restart() return sf.seconds(1 / 30) end

--- Runs an example with one step of `script` for each frame, and then closes its window. A step is an event's payload,
--- "look" for a screenshot, or a number of frames to let pass. Returns the screenshots, with the printed lines as `lines`.
local function play(name, script)
    local seen, pending, waits = { lines = {} }, nil, 0
    function Window.pollEvent()
        local payload = pending
        pending = nil
        return payload and sf.Event.new(payload)
    end
    function Window.display(window)
        waits = waits - 1
        local step = waits > 0 and waits or table.remove(script, 1) or sf.Event.Closed.new()
        if step == "look" then
            local texture = sf.Texture.new(window:getSize())
            texture:update(window)
            table.insert(seen, texture:copyToImage())
        elseif math.type(step) then
            waits = step
        else
            pending = step
        end
        display(window)
    end
    local globals = { arg = { fontPath }, print = function(text) table.insert(seen.lines, tostring(text)) end }
    assert(loadfile(("%s/%s.lua"):format(folder, name), "t", setmetatable(globals, { __index = _G })))()
    return seen
end

local function key(code) return sf.Event.KeyPressed.new(code or sf.Keyboard.Key.Space) end

local function pixelsOf(image, color)
    return select(2, image:getPixelsPtrAsString():gsub(string.char(color:unpack()), ""))
end

test("a player who does nothing loses a point", function()
    local title
    function Window.setTitle(_, text) title = text end
    local seen = play("paddle", { "look", 45 })
    equal({ seen[1]:getPixel(24, 250), seen[1]:getPixel(776, 250) }, { sf.Color.Cyan, sf.Color.Magenta })
    equal(title, "Paddle  0 : 1")
end)

test("a key changes from the waves to the spotlight", function()
    local seen = play("shaders", { "look", key(), "look" })
    equal({ seen[1]:getPixel(32, 32), seen[2]:getPixel(32, 32) }, { sf.Color.new(40, 90, 200), sf.Color.Black })
    assert(pixelsOf(seen[2], sf.Color.Black) < 512 * 512 * 0.9)
end)

test("the stripes show only under the mouse", function()
    local seen = play("stencil", { "look", sf.Event.MouseMoved.new({ 100, 100 }), "look" })
    equal({ seen[1]:getPixel(300, 200).r, seen[1]:getPixel(100, 100).r }, { 255, 0 })
    equal({ seen[2]:getPixel(300, 200).r, seen[2]:getPixel(100, 100).r }, { 0, 255 })
end)

test("the text wraps, and Backspace takes a letter with its accent", function()
    local setString, shown = sf.Text.setString, {}
    function sf.Text.setString(text, value)
        setString(text, value)
        shown[type(value)] = value
    end
    local seen = play("text", { sf.Event.TextEntered.new(8), sf.Event.TextEntered.new(0xDF), "look" })
    assert(shown.string:find("\n.* cafß$"), shown.string)
    assert(pixelsOf(seen[1], sf.Color.White) > 1000 and pixelsOf(seen[1], sf.Color.Yellow) > 20)
end)

test("the tone plays through an echo that a key turns off", function()
    local setPitch, heard = sf.Sound.setPitch, nil
    function sf.Sound.setPitch(sound, pitch)
        setPitch(sound, pitch)
        heard = { sound:getStatus(), sound:getPitch() }
    end
    local wheel = sf.Event.MouseWheelScrolled.new(sf.Mouse.Wheel.Vertical, 12)
    local seen = play("sound_effects", { "look", key(), wheel, "look" })
    equal(heard, { sf.Sound.Status.Playing, 2.0 })
    assert(pixelsOf(seen[1], sf.Color.Green) > 0 and pixelsOf(seen[2], sf.Color.Red) > 0)

    local click, output = { 1 }, {}
    for index = 2, 9001 do click[index] = 0 end
    dofile(folder .. "/echo.lua")(click, 9001, output, 9001, 1)
    equal({ output[1], output[2], output[9001] }, { 1.0, 0.0, 0.5 })
end)

test("the sockets answer", function()
    equal(play("sockets", {}).lines, { "TCP: the square of 12 is 144", "UDP: ping from 127.0.0.1" })
end)

test("events are printed, a click leaves a mark, and Escape ends it", function()
    local click = sf.Event.MouseButtonPressed.new(sf.Mouse.Button.Left, { 50, 60 })
    local seen = play("events", { click, "look", key(sf.Keyboard.Key.Escape) })
    equal(#seen.lines, 2)
    equal(seen.lines[1], "Event(MouseButtonPressed(button = Left, position = Vector2i(50, 60)))")
    assert(seen[1]:getPixel(50, 60).r > 0 and seen[1]:getPixel(100, 60).r == 0)
end)

test("an island stands in the sea, and a key makes another", function()
    local seen = play("landscape", { "look", key(), "look" })
    equal(seen[1]:getPixel(2, 2), sf.Color.new(10, 40, 190))
    assert(seen[1]:getPixel(288, 288).r > 10 and seen[1]:getPixelsPtrAsString() ~= seen[2]:getPixelsPtrAsString())
end)

check.finish()
