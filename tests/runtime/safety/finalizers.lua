-- Any allocation inside a call can run a script's finalizer. Here one closes the call's arguments at each in turn.
local check = require("check")
local fontPath = arg[1]
assert(sf.PlaybackDevice.setDeviceToNull())

local mono = { sf.SoundChannel.Mono }
local function buffer() return sf.SoundBuffer.new(("\0\0"):rep(800), 1, 8000, mono) end
local function texture() return sf.Texture.new({ 3, 5 }) end
assert(buffer():saveToFile("finalizers.wav"))

local function closeAll(objects)
    for _, object in ipairs(objects) do
        local _ <close> = object
    end
end

--- Makes `user` the only one to keep `used`.
local function alone(user, used)
    local _ <close> = used
    return user(used)
end

--- Calls `action` with a whole collection at each allocation. Gives whether there was an `nth`, and the first result.
local function interrupted(nth, action, arguments)
    local isRunning = true
    local function arm()
        setmetatable({}, {
            __gc = function()
                if not isRunning then return end
                nth = nth - 1
                if nth == 0 then closeAll(arguments) else arm() end
            end,
        })
    end
    local pause, speed = collectgarbage("param", "pause", 0), collectgarbage("param", "stepmul", 0)
    collectgarbage()
    arm()
    local succeeded, result = pcall(action, table.unpack(arguments))
    isRunning = false
    collectgarbage("param", "pause", pause)
    collectgarbage("param", "stepmul", speed)
    return nth == 0, succeeded, result
end

local cases = {
    ["a copy of a sprite"] = {
        arguments = function() return alone(sf.Sprite.new, texture()) end,
        action = sf.Sprite.new,
        use = function(sprite) check.equal(sprite:getTexture():getSize().y, 5) end,
    },
    ["a copy of a font"] = {
        arguments = function() return alone(sf.Font.new, sf.FileInputStream.new(fontPath)) end,
        action = sf.Font.new,
        use = function(font) assert(font:getGlyph(65, 20, false).advance > 5) end,
    },
    ["a sound"] = {
        arguments = buffer,
        action = sf.Sound.new,
        use = function(sound) check.equal(sound:getBuffer():getSampleCount(), 800) end,
    },
    ["a music"] = {
        arguments = function() return sf.FileInputStream.new("finalizers.wav") end,
        action = sf.Music.new,
        use = function(music) music:setPlayingOffset(sf.milliseconds(50)) end,
    },
    ["a shader that fails to load"] = {
        arguments = sf.Shader.new,
        action = function(shader) return { shader:loadFromMemory("not GLSL", sf.Shader.Type.Fragment) } end,
        use = function(results) assert(results[1] == false and results[2]:find("shader")) end,
    },
    ["states with two pointers"] = {
        arguments = function() return texture(), sf.Shader.new() end,
        action = function(...)
            return sf.RenderStates.new(sf.BlendAdd, {}, sf.Transform.Identity, sf.CoordinateType.Pixels, ...)
        end,
        use = function(states) assert(states.texture:getSize().y == 5 and states.shader:getNativeHandle() == 0) end,
    },
}

for name, case in pairs(cases) do
    check.test(name .. " is whole, whenever its arguments are closed", function()
        local nth, closedMidway = 0, 0
        repeat
            nth = nth + 1
            local arguments = { case.arguments() }
            local hasClosed, succeeded, result = interrupted(nth, case.action, arguments)
            collectgarbage()
            if succeeded then
                case.use(result)
                closedMidway = closedMidway + (hasClosed and 1 or 0)
            else
                assert(result:find("is closed"), result)
            end
            for _, argument in ipairs(hasClosed and arguments or {}) do
                check.raises("is closed", sf.Image.getSize, argument)
            end
        until not hasClosed
        assert(closedMidway > 0, "no finalizer ran inside the call")
    end)
end

-- Windows removes no file that a stream still has open.
collectgarbage()
collectgarbage()
assert(os.remove("finalizers.wav"))
check.finish()
