-- What someone writes who knows SFML from C++, or has Lua's habits.
local check = require("check")
local test, equal, raises = check.test, check.equal, check.raises

test("a name of C++ is a name of Lua", function()
    equal({ sf.Text.Bold, sf.ContextSettings.Default }, { sf.Text.Style.Bold, sf.ContextSettings.Attribute.Default })
    assert(sf.Music.Status == sf.SoundSource.Status and sf.Sound.Status.Stopped == 0 and sf.Sound.Cone == sf.SoundSource.Cone)
    equal({ sf.UdpSocket.AnyPort, sf.TcpSocket.Status.Done }, { 0, sf.Socket.Status.Done })
    assert(sf.Glsl.Vec2 == sf.Vector2f and sf.Glsl.Mat4 == sf.Mat4)
    equal(sf.Keyboard.Escape, nil)
end)

test("an aggregate takes its fields in order", function()
    local vertex = sf.Vertex.new({ 1, 2 }, sf.Color.Red)
    equal({ vertex.position, vertex.color, vertex.texCoords }, { sf.Vector2f.new(1, 2), sf.Color.Red, sf.Vector2f.new() })
    equal(sf.Vertex.new({ 1, 2 }).color, sf.Color.White)
    local settings = sf.ContextSettings.new(0, 8)
    equal({ settings.stencilBits, settings.majorVersion }, { 8, 1 })
    local mode = sf.StencilMode.new(sf.StencilComparison.Always, sf.StencilUpdateOperation.Replace, 3, 255, true)
    equal({ mode.stencilReference.value, mode.stencilOnly }, { 3, true })
end)

test("an empty table is the default value", function()
    local shape = sf.CircleShape.new()
    shape:setPosition(1, 2)
    shape:setRotation(sf.degrees(3))
    shape:setPosition({})
    shape:setRotation({})
    shape:setFillColor({})
    equal({ shape:getPosition(), shape:getRotation(), shape:getFillColor() }, { sf.Vector2f.new(), sf.Angle.Zero, sf.Color.Black })
end)

test("a table of named fields gives RenderStates, which keep what they point at", function()
    local box = sf.RectangleShape.new({ 1, 1 })
    local image = check.render(1, 1, function(canvas)
        box:setFillColor(sf.Color.Red)
        canvas:draw(box, {})
        box:setFillColor(sf.Color.Blue)
        canvas:draw(box, { blendMode = sf.BlendAdd })
        raises("there is no field 'blend'", canvas.draw, canvas, box, { blend = sf.BlendAdd })
        raises("blendMode: expected sf.BlendMode, got string", canvas.draw, canvas, box, { blendMode = "add" })
    end)
    equal(image:getPixel(0, 0), sf.Color.Magenta)
    local states = sf.RenderStates.new({ texture = sf.Texture.new({ 3, 1 }) })
    collectgarbage()
    collectgarbage()
    equal(states.texture:getSize().x, 3)
end)

test("new converts explicitly, and checks the range", function()
    equal(sf.Vector2f.new(sf.Vector2i.new(1, -2)), sf.Vector2f.new(1, -2))
    equal(sf.Vector2u.new(sf.Vector2f.new(1.9, 2)), sf.Vector2u.new(1, 2))
    equal(sf.FloatRect.new(sf.IntRect.new(1, 2, 3, 4)), sf.FloatRect.new(1, 2, 3, 4))
    equal(sf.Vector2i.new({ (1 << 24) + 1, 0 }).x, (1 << 24) + 1)
    raises("out of range", sf.Vector2u.new, sf.Vector2i.new(-1, 0))
    assert(not pcall(sf.Vector2i.new, { 1.5, 0 }))
end)

test("a trailing nil takes the default, unless an overload wants nil there", function()
    equal({ sf.CircleShape.new(1, nil):getPointCount(), sf.CircleShape.new(nil, nil):getRadius() }, { 30, 0.0 })
    local shape = sf.RectangleShape.new({ 1, 1 })
    shape:setFillColor(1, 2, 3, nil)
    equal(check.render(1, 1, function(canvas) canvas:draw(shape, nil) end):getPixel(0, 0), sf.Color.new(1, 2, 3))
    shape:setTexture(sf.Texture.new({ 1, 1 }))
    shape:setTexture(nil, nil)
    equal(shape:getTexture(), nil)
    raises("got nil", sf.Texture.new, nil)
    raises("got nil", sf.CircleShape.new, nil, 3)
end)

test("events is a loop over pollEvent", function()
    local window <close> = sf.WindowBase.new(sf.VideoMode.new({ 64, 64 }), "events")
    window:setSize(80, 70)
    check.await("the new size", function()
        for event in window:events() do
            if event:isResized() and event:get().size.x == 80 then return true end
        end
    end)
    window:close()
    for event in window:events() do assert(event:type()) end
end)

test("ipairs reaches every vertex, and is Lua's own for a table", function()
    local vertices, seen = sf.VertexArray.new(sf.PrimitiveType.Points, 3), {}
    for index, vertex in ipairs(vertices) do vertex.position.x = 10 + index end
    for _, value in ipairs(setmetatable({ 7, nil, 8 }, { __pairs = error })) do table.insert(seen, value) end
    equal({ #vertices, vertices[0].position.x, vertices[2].position.x, seen }, { 3, 10.0, 12.0, { 7 } })
    raises("bad argument #1 to 'ipairs'", ipairs)
end)

test("colours and samples round a fraction, within their range", function()
    local color = sf.Color.new(0.4, 127.5, 255.4)
    color.a = 255 * 0.1
    equal({ color:unpack() }, { 0, 128, 255, 26 })
    local shape, dots = sf.CircleShape.new(), sf.VertexArray.new(sf.PrimitiveType.Points, 1)
    shape:setFillColor(1.6, 0, 0, 255 * 0.5)
    shape:setOutlineColor({ 1.6, 0, 0, 255 * 0.5 })
    dots:setColors({ 1.6, 0, 0, 255 * 0.5 })
    local image = sf.Image.new({ 1, 1 }, { 1.6, 0, 0, 255 * 0.5 })
    for _, made in ipairs({ shape:getFillColor(), shape:getOutlineColor(), dots[0].color, image:getPixel(0, 0) }) do
        equal(made, sf.Color.new(2, 0, 0, 128))
    end
    local mono = { sf.SoundChannel.Mono }
    equal(sf.SoundBuffer.new({ -0.6, 32767.4 }, 1, 8000, mono):getSamples(), { -1, 32767 })
    raises("32767.5 is out of range", sf.SoundBuffer.new, { 32767.5 }, 1, 8000, mono)
    for _, wrong in ipairs({ 255.5, -0.5, 0 / 0, math.huge }) do raises("out of range", sf.Color.new, wrong, 0, 0) end
    raises("not an integer", sf.Color.new, 0.5)
end)

test("a number is accepted for text, and not for a path", function()
    local packet = sf.Packet.new():writeString(42):writeSfString(0.5)
    equal({ packet:readString(), packet:readSfString() }, { "42", "0.5" })
    raises("expected string", sf.Font.openFromFile, sf.Font.new(), 42)
end)

test("every value is readable as text", function()
    equal(tostring(sf.milliseconds(1500)) .. " " .. tostring(sf.degrees(5)), "seconds(1.5) degrees(5)")
    equal(tostring(sf.IpAddress.LocalHost), "127.0.0.1")
    equal(tostring(sf.Vertex.new({ 1, 0.1 })),
        "Vertex(position = Vector2f(1, 0.1), color = Color(255, 255, 255, 255), texCoords = Vector2f(0, 0))")
    equal(tostring(sf.Event.new(sf.Event.Closed.new())), "Event(Closed())")
    equal(tostring(sf.Transform.Identity), "Transform(matrix = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1})")
    local count = 0
    for name, class in pairs(sf) do
        local made, value = pcall(type(class) == "table" and class.deepcopy and class.new)
        if made then
            count = count + 1
            assert(tostring(value):find("^%w+%b()$"), name .. ": " .. tostring(value))
        end
    end
    assert(count > 45, count)
end)

test("boundaries are those of UTF-8 text", function()
    local text = "Cafe\u{301} \u{1F1EB}\u{1F1F7}! It's so."
    equal(sf.String.graphemes("e\u{301}\u{1F1EB}\u{1F1F7}"), { "e\u{301}", "\u{1F1EB}\u{1F1F7}" })
    equal(sf.String.words("It's né, 3.5"), { "It's", " ", "né", ",", " ", "3.5" })
    equal(sf.String.sentences(text), { "Cafe\u{301} \u{1F1EB}\u{1F1F7}! ", "It's so." })
    equal(sf.String.words(""), {})
    local starts = {}
    for position = 1, 16 do
        starts[#starts + 1] = sf.String.isGraphemeBoundary(text, position) and position or nil
    end
    equal(starts, { 1, 2, 3, 4, 7, 8, 16 })
    assert(sf.String.isWordBoundary(text, 7) and not sf.String.isWordBoundary(text, 2))
    assert(sf.String.isSentenceBoundary(text, 18) and sf.String.isSentenceBoundary(text, #text + 1))
    raises("out of range", sf.String.isWordBoundary, text, 0)
end)

test("where SFML gives false or 0, so does Lua", function()
    equal((sf.Texture.new():loadFromImage(sf.Image.new(), false, { { 0, 0 }, { 1, 1 } })), false)
    equal((sf.Texture.new():loadFromImage(sf.Image.new({ 4, 4 }), false, { { 0, 0 }, { -1, 1 } })), false)
    equal({ sf.MemoryInputStream.new(""):tell(), sf.MemoryInputStream.new({}):getSize() }, { 0, 0 })
    equal((sf.OutputSoundFile.new():openFromFile("wrong.wav", 0, 0, {})), false)
end)

check.finish()
