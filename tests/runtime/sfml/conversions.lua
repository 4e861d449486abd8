-- What arguments may be, and what results are.
local check = require("check")
local test, equal, raises = check.test, check.equal, check.raises
local mismatch = ": argument "

test("an integer parameter takes whole numbers in its range", function()
    equal(sf.Color.new(2.0, 0, 255).r, 2)
    for _, wrong in ipairs({ 256, -1, "2", true, 0 / 0, math.huge }) do
        raises(mismatch, sf.Color.new, wrong, 0, 0)
    end
    raises(mismatch, sf.Vector2i.new, 1 << 31, 0)
    raises(mismatch, sf.Vector2i.new, 2.5, 0)
    equal(sf.Vector2u.new((1 << 32) - 1, 0).x, 4294967295)
end)

test("a float takes any number, and a boolean only a boolean", function()
    equal(sf.Vector2f.new(1, 0.5).x, 1.0)
    raises(mismatch, sf.Vector2f.new, "1", 0)
    raises(mismatch, sf.Vector2b.new, 1, 0)
    raises(mismatch, sf.Vector2b.new, nil, true)
end)

test("an enum takes only its values", function()
    equal(sf.VertexArray.new(3.0):getPrimitiveType(), sf.PrimitiveType.Triangles)
    raises(mismatch, sf.VertexArray.new, 99)
end)

test("defaults are for omitted arguments", function()
    equal({ sf.CircleShape.new():getRadius(), sf.CircleShape.new(1):getPointCount() }, { 0.0, 30 })
    equal(sf.Color.new(1, 2, 3).a, 255)
    raises("takes 0, 1 or 2 arguments, got 3", sf.CircleShape.new, 1, 2, 3)
end)

test("a C++ exception is a Lua error", function()
    raises("Failed to open image", sf.Image.new, "absent.png")
end)

test("plain tables stand for values", function()
    local shape = sf.RectangleShape.new({ 3, 4 })
    shape:setPosition({ x = 1, y = 2 })
    shape:setFillColor({ r = 255, g = 0, b = 0 })
    shape:setTextureRect({ position = { 1, 2 }, size = { x = 3, y = 4 } })
    equal({ shape:getGlobalBounds():unpack() }, { 1.0, 2.0, 3.0, 4.0 })
    equal(shape:getFillColor(), sf.Color.Red)
    equal(shape:getTextureRect(), sf.IntRect.new(1, 2, 3, 4))
    equal({ sf.Texture.new({ 64, 32 }):getSizeXY() }, { 64, 32 })
end)

test("a wrong table is refused by its field", function()
    local shape = sf.RectangleShape.new()
    raises("field 'y' is missing", shape.setPosition, shape, { x = 1 })
    raises("no field 'z'", shape.setPosition, shape, { x = 1, y = 2, z = 3 })
    raises("field 'g'", shape.setFillColor, shape, { r = 0, g = 300, b = 0 })
    raises("field 'size'", shape.setTextureRect, shape, { position = { 0, 0 }, size = { 1.5, 1 } })
end)

test("a plain table may mix names and positions, and may have lost keys", function()
    local shape, position = sf.RectangleShape.new(), { 5, y = 6, z = 7 }
    position.z = nil
    shape:setPosition(position)
    equal({ shape:getPositionXY() }, { 5.0, 6.0 })
    shape:setPosition({ [2] = 8, [1] = 7 })
    equal({ shape:getPositionXY() }, { 7.0, 8.0 })
    shape:setTextureRect({ position = sf.Vector2i.new(1, 2), size = { 3, 4 } })
    equal(shape:getTextureRect(), sf.IntRect.new({ 1, 2 }, { 3, 4 }))
    raises("field 'x' is given twice", shape.setPosition, shape, { 1, 2, x = 3 })
    raises("besides its 2 fields", shape.setPosition, shape, { 1, 2, 3 })
    raises("no field 'y", shape.setPosition, shape, { x = 1, ["y\0"] = 2 })
    raises("field 'y'", shape.setPosition, shape, { x = 1, y = "2" })
    raises("field 'size'", shape.setTextureRect, shape, { position = { 0, 0 }, size = sf.Vector2f.new(1, 1) })
end)

test("every element of a long table is checked", function()
    local image, size = sf.Image.new(), sf.Vector2u.new(8, 8)
    local function pixels(key, value)
        local bytes = table.create(300)
        for index = 1, 256 do
            bytes[index] = index - 1
        end
        bytes[key] = value
        return bytes
    end
    image:resize(size, pixels(200, 6.6))
    equal(image:getPixelsPtr(), pixels(200, 7))
    local array = sf.VertexArray.new(sf.PrimitiveType.Points, 100)
    array:setColors(pixels(1, 9))
    equal(array[0].color, sf.Color.new(9, 1, 2, 3))
    for _, wrong in ipairs({ 256, -1, "1", true }) do
        raises("element 200", array.setColors, array, pixels(200, wrong))
    end
    raises(mismatch, array.setColors, array, pixels(200, nil))
    raises("keys other than 1 to 256", array.setColors, array, pixels("extra", 1))
    raises("keys other than 1 to 256", array.setColors, array, pixels(1000, 1))
    raises(mismatch, array.setColors, array, pixels(290, 1))

    local sound = sf.SoundBuffer.new({ -32768, 0, 32767 }, 1, 8000, { sf.SoundChannel.Mono })
    local samples = sound:getSamples()
    table.insert(samples, 1)
    equal(samples, { -32768, 0, 32767, 1 })
end)

test("text of any length keeps every code point", function()
    local text = sf.Text.new(sf.Font.new())
    for _, count in ipairs({ 0, 1, 64, 65, 1000 }) do
        for _, piece in ipairs({ "a\u{7FF}\u{800}\u{10FFFF}", ("\u{10000}"):rep(4) }) do
            text:setString(piece:rep(count))
            equal(text:getString(), piece:rep(count))
        end
    end
    text:setString("\xC3a\xC3")
    equal(text:getString(), "\u{FFFD}a\u{FFFD}")
end)

test("a setter keeps its newest argument, and only that", function()
    local states, alive = sf.RenderStates.new(), setmetatable({}, { __mode = "v" })
    local function give(index)
        alive[index] = sf.Texture.new({ index, 1 })
        states.texture = alive[index]
    end
    for index = 1, 4 do
        give(index)
        if index == 2 then states.shader = sf.Shader.new() end
        if index == 3 then states.shader = nil end
        collectgarbage()
        equal(alive[index - 1], nil)
        assert(rawequal(states.texture, alive[index]))
    end
end)

test("implicit constructors apply, but vectors keep their type", function()
    equal({ sf.Vector4f.new(sf.Color.Red):unpack() }, { 1.0, 0.0, 0.0, 1.0 })
    local mode = sf.StencilMode.new()
    mode.stencilReference = 7
    equal(mode.stencilReference.value, 7)
    local shape = sf.RectangleShape.new()
    raises(mismatch, shape.setPosition, shape, sf.Vector2i.new(1, 2))
end)

test("components go in and out without a value", function()
    local shape = sf.CircleShape.new()
    shape:setFillColor(1, 2, 3)
    equal({ shape:getFillColorRGBA() }, { 1, 2, 3, 255 })
    collectgarbage("stop")
    local before = collectgarbage("count")
    for _ = 1, 1000 do
        local x, y = shape:getPositionXY()
        shape:setPosition(x + 1, y)
        shape:move(0, 2)
    end
    local growth = collectgarbage("count") - before
    collectgarbage("restart")
    equal({ shape:getPositionXY() }, { 1000.0, 2000.0 })
    assert(growth < 1, growth)
end)

test("a getter's value is a copy, and a field is live", function()
    local shape = sf.CircleShape.new()
    shape:getPosition().x = 5
    equal(shape:getPosition().x, 0.0)
    local rect = sf.FloatRect.new(1, 2, 3, 4)
    local position = rect.position
    position.x = 9
    equal(rect.position.x, 9.0)
    rect.position = { 7, 8 }
    equal({ position:unpack() }, { 7.0, 8.0 })
end)

test("a returned reference chains", function()
    local transform = sf.Transform.new()
    transform:translate({ 10, 0 }):rotate(sf.degrees(90))
    check.near({ transform:transformPoint({ 1, 0 }):unpack() }, { 10, 1 })
end)

test("a const reference to a resource refuses changes", function()
    local held = sf.Sprite.new(sf.RenderTexture.new({ 2, 2 }):getTexture()):getTexture()
    collectgarbage()
    equal({ held:getSizeXY() }, { 2, 2 })
    raises("read-only", held.setSmooth, held, true)
end)

test("a pointer is an object or nil", function()
    local shape = sf.CircleShape.new()
    equal(shape:getTexture(), nil)
    shape:setTexture(sf.Texture.new({ 3, 1 }))
    equal(shape:getTexture():getSize().x, 3)
    shape:setTexture(nil)
    equal(shape:getTexture(), nil)
end)

test("an array has its exact length", function()
    local bytes = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1 }
    equal(sf.IpAddress.new(bytes), sf.IpAddress.LocalHostV6)
    equal(sf.IpAddress.LocalHostV6:toBytes(), bytes)
    raises(mismatch, sf.IpAddress.new, { 127, 0, 0, 1 })
end)

check.finish()
