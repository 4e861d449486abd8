local check = require("check")
local fontPath = arg[1]
assert(sf.PlaybackDevice.setDeviceToNull())

local function collect()
    collectgarbage()
    collectgarbage()
end

local function texture(color)
    return sf.Texture.new(sf.Image.new({ 2, 2 }, color))
end

local function pixelOf(...)
    local arguments = { ... }
    return check.render(2, 2, function(canvas) canvas:draw(table.unpack(arguments)) end):getPixel({ 1, 1 })
end

local function close(object)
    local _ <close> = object
end

local function buffer(count)
    return sf.SoundBuffer.new(("\0\0"):rep(count), 1, 8000, { sf.SoundChannel.Mono })
end

local kinds = {
    {
        class = sf.Sprite, set = "setTexture",
        make = function() return texture(sf.Color.Red) end,
        use = function(sprite) check.equal(pixelOf(sprite), sf.Color.Red) end,
    },
    {
        class = sf.Text, set = "setFont",
        make = function() return sf.Font.new(fontPath) end,
        use = function(text)
            text:setString("H")
            assert(text:getLocalBounds().size.x > 10)
        end,
    },
    {
        class = sf.Sound, set = "setBuffer",
        make = function() return buffer(10) end,
        use = function(sound) check.equal(sound:getBuffer():getSampleCount(), 10) end,
    },
}

for _, kind in ipairs(kinds) do
    check.test(kind.set .. " keeps its argument, in copies too, until it is replaced", function()
        local weak = setmetatable({}, { __mode = "v" })
        collectgarbage("stop")
        weak[1] = kind.make()
        local user = kind.class.new(weak[1])
        collectgarbage("restart")
        collect()
        kind.use(user)

        local copy = kind.class.new(user)
        user[kind.set](user, kind.make())
        collect()
        kind.use(copy)
        assert(weak[1])
        copy[kind.set](copy, kind.make())
        collect()
        assert(not weak[1])
    end)
end

check.test("a pointer field keeps its target, through copies and conversions", function()
    local states = sf.RenderStates.new()
    states.texture = texture(sf.Color.Green)
    local copy = sf.RenderStates.new(states)
    states.texture = nil
    collect()
    local quad = { { position = { 0, 0 } }, { position = { 9, 0 } }, { position = { 0, 9 } } }
    check.equal(pixelOf(quad, sf.PrimitiveType.Triangles, copy), sf.Color.Green)
    check.equal(pixelOf(quad, sf.PrimitiveType.Triangles, texture(sf.Color.Blue)), sf.Color.Blue)
end)

check.test("a font keeps its stream, and the stream its bytes", function()
    local stream = sf.MemoryInputStream.new(check.readFile(fontPath))
    local font = sf.Font.new(sf.Font.new(stream))
    close(stream)
    collect()
    assert(font:getGlyph(65, 20, false).advance > 5)
end)

check.test("a font that fails to open again lets go of its last stream", function()
    local font = sf.Font.new(sf.MemoryInputStream.new(check.readFile(fontPath)))
    local text = sf.Text.new(font, "a")
    check.equal(font:openFromStream(sf.FileInputStream.new()), false)
    collect()
    check.equal(font:getGlyph(66, 20, false).advance, 0.0)
    check.raises("font is not open", text.getLocalBounds, text)
    check.raises("font is not open", pixelOf, text)
end)

check.test("a member keeps its parent, and writes through to it", function()
    local position = sf.FloatRect.new(1, 2, 3, 4).position
    collect()
    check.equal(position, sf.Vector2f.new(1, 2))
    local rect = sf.FloatRect.new()
    rect.position.x = 5
    check.equal(rect.position.x, 5.0)
end)

check.test("a reference keeps its true owner", function()
    local sprite = sf.Sprite.new(texture(sf.Color.Red))
    local first = sprite:getTexture()
    sprite:setTexture(texture(sf.Color.Blue))
    close(sprite)
    collect()
    check.equal(first:copyToImage():getPixel({ 0, 0 }), sf.Color.Red)
end)

check.test("a sprite keeps the render texture whose texture it shows", function()
    local canvas = sf.RenderTexture.new({ 2, 2 })
    canvas:clear(sf.Color.Cyan)
    canvas:display()
    local sprite = sf.Sprite.new(canvas:getTexture())
    close(canvas)
    collect()
    check.equal(pixelOf(sprite), sf.Color.Cyan)
end)

check.test("a vertex follows its array, and raises once it is gone", function()
    local array = sf.VertexArray.new(sf.PrimitiveType.Points, 2)
    local position = array[1].position
    array:resize(100000)
    position.x = 7
    check.equal(array[1].position.x, 7.0)
    array:clear()
    check.raises("no longer exists", function() return position.x end)
    check.raises("index 0 is out of range", function() return array[0] end)
end)

check.test("a font's page ends with the font's next file, which a sprite of it holds off", function()
    local font = sf.Font.new(fontPath)
    local page = font:getTexture(12)
    local sprite = sf.Sprite.new(page)
    check.raises("another object uses a part", font.openFromFile, font, fontPath)
    close(sprite)
    assert(font:openFromFile(fontPath))
    check.raises("has replaced", page.getSize, page)
end)

check.test("a font gives out no page while it is being opened", function()
    local font = sf.Font.new(fontPath)
    local function takePage() return font:getTexture(12) and 0 end
    local stream = sf.LuaInputStream.new({ read = takePage, seek = takePage, tell = takePage, getSize = takePage })
    check.raises("is being changed", font.openFromStream, font, stream)
    check.equal(font:getTexture(12):getSize().x, 128)
end)

check.test("constants and const references refuse writes", function()
    check.raises("read-only", function() sf.Color.Red.r = 0 end)
    check.raises("read-only", function() sf.RenderStates.Default.transform:translate({ 1, 1 }) end)
    local shown = sf.Sprite.new(sf.RenderTexture.new({ 2, 2 }):getTexture()):getTexture()
    check.raises("read-only", shown.swap, sf.Texture.new(), shown)
    close(sf.RenderStates.Default)
    check.equal(sf.RenderStates.Default.transform, sf.Transform.Identity)
end)

check.test("a closed or finalized object raises", function()
    local image = sf.Image.new()
    close(image)
    close(image)
    check.raises("is closed", image.getSize, image)

    local revived
    setmetatable({ sf.Image.new() }, { __gc = function(box) revived = box[1] end })
    collect()
    check.raises("is closed", sf.Image.getSize, assert(revived))
end)

check.test("a loop of large objects stays bounded", function()
    local pixels = ("\0"):rep(4 << 20)
    local most = check.mostAlive(100, function() return sf.Image.new({ 1024, 1024 }, pixels) end)
    assert(most <= 20, most)
end)

check.test("a loop of open files does not use up the system's", function()
    local alive = setmetatable({}, { __mode = "v" })
    for round = 1, 1000 do
        alive[round] = sf.FileInputStream.new(fontPath)
        assert(not alive[round - 400])
    end
end)

check.test("bad arguments leak nothing", function()
    local long, vertices = ("x"):rep(1000), { sf.Vertex.new(), sf.Vertex.new(), "no", sf.Vertex.new() }
    local request, canvas = sf.Http.Request.new(), sf.RenderTexture.new()
    for _ = 1, 10000 do
        assert(not pcall(request.setField, request, long, true))
        assert(not pcall(canvas.draw, canvas, vertices, sf.PrimitiveType.Points))
    end
    check.raises("Failed to open image from file", sf.Image.new, "missing.png")
end)

check.test("calls work at the end of Lua's stack", function()
    local sprite, first = sf.Sprite.new(texture(sf.Color.Red)), texture(sf.Color.Blue)
    local filler, refused = {}, 0
    local function deep(...)
        if not pcall(function() sprite:setTexture(sf.Texture.new(first)) end) then
            refused = refused + 1
        end
    end
    for count = 999880, 1000000, 4 do
        pcall(function() deep(table.unpack(filler, 1, count)) end)
        collect()
        check.equal(sprite:getTexture():getSize(), sf.Vector2u.new(2, 2))
    end
    assert(refused > 0)
end)

-- Left for lua_close, which finalizes the newest first: here, what is used before its user.
LEFT = { sf.Music.new(), sf.Text.new(sf.Font.new()) }
assert(buffer(80000):saveToFile("left.wav"))
assert(LEFT[1]:openFromStream(sf.FileInputStream.new("left.wav")))
LEFT[1]:play()
LEFT[2]:setFont(sf.Font.new(sf.FileInputStream.new(fontPath)))
LEFT.last = setmetatable({}, { __gc = function() LEFT[3] = sf.Sprite.new(texture(sf.Color.Red)) end })

check.finish()
