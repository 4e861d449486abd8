-- Each line would assert, overflow or corrupt memory in SFML.
local check = require("check")

local intMin, intMax, nan = -(1 << 31), (1 << 31) - 1, 0 / 0
local vec, ivec = sf.Vector2f.new, sf.Vector2i.new
local font = sf.Font.new(arg[1])
local image, texture, canvas = sf.Image.new({ 4, 4 }), sf.Texture.new({ 4, 4 }), sf.RenderTexture.new({ 4, 4 })
local png = image:saveToMemoryAsString("png")
local longest, shortest = sf.microseconds(math.maxinteger), sf.microseconds(math.mininteger)

local refusals = {
    ["a divisor that is not zero"] = {
        function() return vec(1, 1) / 0 end,
        function() return sf.Vector3i.new(1, 1, 1) / 0 end,
        function() return sf.Vector2u.new(1, 1) / 0 end,
        function() return sf.seconds(1) / 0 end,
        function() return sf.seconds(1) / 0.0 end,
        function() return sf.seconds(1) % sf.Time.Zero end,
        function() return sf.degrees(1) / sf.Angle.Zero end,
    },
    ["no zero in it"] = { function() return ivec(1, 1):componentWiseDiv({ 1, 0 }) end },
    ["that is not zero"] = {
        function() return vec(0, 0):normalized() end,
        function() return vec(1e-30, 0):normalized() end,
        function() return vec(0, 0):angle() end,
        function() return vec(1, 0):angleTo({ 0, 0 }) end,
        function() return vec(1, 0):projectedOnto({ 0, 0 }) end,
    },
    ["in 32 bits"] = {
        function() return ivec(intMin, 0) / -1 end,
        function() return -ivec(0, intMin) end,
        function() return ivec(intMax, 0) + ivec(1, 0) end,
        function() return 2 * ivec(intMax, 0) end,
        function() return ivec(40000, 40000):lengthSquared() end,
        function() return sf.Vector3i.new(65536, 0, 0):cross({ 0, 65536, 0 }) end,
        function() return sf.IntRect.new(intMax, 0, 1, 1):contains({ 0, 0 }) end,
        function() return sf.IntRect.new(0, 0, intMin, 1):findIntersection(sf.IntRect.new(0, 0, intMin, 1)) end,
    },
    ["a finite time"] = {
        function() return sf.seconds(math.huge) end,
        function() return sf.seconds(nan) end,
        function() return longest + sf.microseconds(1) end,
        function() return -shortest end,
        function() return shortest / -1 end,
        function() return shortest % sf.microseconds(-1) end,
        function() return longest * 2 end,
        function() return longest * 2.5 end,
    },
    ["a finite angle"] = {
        function() return sf.radians(1e20):wrapSigned() end,
        function() sf.CircleShape.new():setRotation(sf.degrees(nan)) end,
        function() sf.View.new():rotate(sf.degrees(math.huge)) end,
    },
    ["a positive divisor"] = { function() return sf.degrees(1) % sf.degrees(-1) end },
    ["2 GiB"] = {
        function() return sf.Image.new({ 1 << 31, 1 << 31 }) end,
        function() return sf.CircleShape.new(1, math.maxinteger) end,
        function() sf.VertexArray.new():resize(1 << 40) end,
        function() sf.VertexBuffer.new():create(1 << 62) end,
    },
    ["has 3 elements, but 64 are needed"] = {
        function() return sf.Image.new({ 4, 4 }, "abc") end,
        function() texture:update("abc") end,
    },
    ["inside the image"] = { function() return image:getPixel({ 4, 0 }) end },
    ["do not fit in the texture"] = {
        function() texture:update(image, { 1, 0 }) end,
        function() texture:update("abcd", { 1, 1 }, { (1 << 32) - 1, 0 }) end,
        function() sf.Texture.new():update(texture) end,
    },
    ["has no part in the image"] = {
        function() return sf.Texture.new(image, false, sf.IntRect.new(4, 0, 1, 1)) end,
        function() assert(texture:loadFromMemory(png, false, sf.IntRect.new(0, 0, -1, 1))) end,
    },
    ["out of range"] = {
        function() return sf.ConvexShape.new(3):getPoint(3) end,
        function() return sf.Joystick.isConnected(sf.Joystick.Count) end,
        function() return sf.Joystick.isButtonPressed(0, sf.Joystick.ButtonCount) end,
        function() return sf.VertexArray.new(6) end,
        function() return sf.Color.new(256, 0, 0) end,
    },
    ["has points"] = { function() return sf.ConvexShape.new():getGeometricCenter() end },
    ["at least 1"] = { function() sf.CircleShape.new():setMiterLimit(0.5) end },
    ["within 0 and 1"] = { function() sf.View.new():setScissor(sf.FloatRect.new(0.5, 0, 0.6, 1)) end },
    ["parts of the target"] = { function() sf.View.new():setViewport(sf.FloatRect.new(0, 0, nan, 1)) end },
    ["covers no pixel"] = { function() return sf.RenderTexture.new():mapPixelToCoords({ 0, 0 }) end },
    ["too far away"] = { function() return canvas:mapCoordsToPixel({ 1e20, 0 }) end },
    ["resize it first"] = {
        function() return sf.RenderTarget.isSrgb(sf.RenderTexture.new()) end,
        function() sf.RenderTexture.new():draw(sf.LuaDrawable.new(function(target) target:isSrgb() end)) end,
    },
    ["at most 4096"] = {
        function() return font:getGlyph(65, 60000, false) end,
        function() return sf.Text.new(font, "a", 60000) end,
    },
    ["at most 1024"] = { function() sf.Text.new(font):setOutlineThickness(nan) end },
    ["an IPv4 address"] = { function() return sf.IpAddress.LocalHostV6:toInteger() end },
    ["an IPv6 address"] = { function() return sf.IpAddress.LocalHost:toBytes() end },
    ["a session that is connected"] = {
        function() return sf.Sftp.new():login("name", "password") end,
        function() return sf.Sftp.new():getWorkingDirectory() end,
    },
}

for message, actions in pairs(refusals) do
    for index, action in ipairs(actions) do
        check.test(message .. " " .. index, function() check.raises(message, action) end)
    end
end

check.test("what is just inside a limit works", function()
    check.equal(ivec(intMax - 1, intMin + 1) + ivec(1, -1), ivec(intMax, intMin))
    check.equal(sf.Vector2u.new(0, 0) - sf.Vector2u.new(1, 0), sf.Vector2u.new((1 << 32) - 1, 0))
    check.equal((longest - sf.microseconds(1) + sf.microseconds(1)):asMicroseconds(), math.maxinteger)
    check.equal((vec(1, 1) * math.huge).x, math.huge)
    check.equal(sf.Texture.new(image, false, sf.IntRect.new(3, -1, 9, 9)):getSize(), sf.Vector2u.new(1, 4))
    check.equal(sf.Keyboard.isKeyPressed(sf.Keyboard.Key.Unknown), false)
    check.equal(sf.Text.new(sf.Font.new()):getLocalBounds(), sf.FloatRect.new())
end)

check.test("a Lua shape may lose its points in the middle of a call", function()
    local counts = {}
    local shape = sf.LuaShape.new({
        getPointCount = function() return table.remove(counts, 1) or 0 end,
        getPoint = function() return { 1, 1 } end,
    })
    counts = { 3, 0 }
    check.equal(shape:getGeometricCenter(), vec(0, 0))
end)

check.test("an image copies onto itself", function()
    local strip = sf.Image.new({ 3, 1 }, "aaaabbbbcccc")
    assert(strip:copy(strip, { 1, 0 }))
    check.equal(strip:getPixelsPtrAsString(), "aaaaaaaabbbb")
end)

check.test("a render texture that fails halfway is empty", function()
    local failed = sf.RenderTexture.new({ 2, 2 })
    check.equal(failed:resize({ 4, 4 }, { antiAliasingLevel = 1000 }), false)
    check.equal(failed:getSize(), sf.Vector2u.new(0, 0))
end)

check.finish()
