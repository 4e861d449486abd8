-- Where each kind of C++ declaration is in Lua.
local check = require("check")
local test, equal, raises = check.test, check.equal, check.raises

test("require gives the one global", function()
    assert(rawequal(require("LuaSF"), sf))
end)

test("methods can be called through their class or a base", function()
    local circle = sf.CircleShape.new(5)
    sf.CircleShape.setPosition(circle, { 1, 2 })
    sf.Transformable.move(circle, { 1, 1 })
    equal({ circle:getPositionXY() }, { 2.0, 3.0 })
    equal(sf.Shape.getPointCount(circle), 30)
    raises("expected sf.Sprite, got sf.CircleShape", sf.Sprite.getColor, circle)
end)

test("abstract classes have no constructor", function()
    for _, name in ipairs({ "Drawable", "Shape", "RenderTarget", "InputStream", "SoundSource", "Socket" }) do
        equal(sf[name].new, nil)
    end
end)

test("free functions", function()
    local version = sf.version()
    equal({ version.major, version.minor, version.patch, version.string }, { 3, 1, 0, "3.1.0" })
    equal(sf.seconds(1.5):asMilliseconds(), 1500)
end)

test("enums are integers under their own name", function()
    equal({ sf.Keyboard.Key.A, sf.Keyboard.Key.Unknown, sf.Text.Style.Bold }, { 0, -1, 1 })
    equal(sf.Text.Style.Bold | sf.Text.Style.Italic, sf.Text.Style.Bold + sf.Text.Style.Italic)
    equal({ sf.Style.Titlebar | sf.Style.Resize | sf.Style.Close, sf.SocketSelector.Receive }, { sf.Style.Default, 1 })
end)

test("a shifted enum picks its own overload", function()
    local byUsage = sf.VertexBuffer.new(sf.VertexBuffer.Usage.Static)
    equal({ byUsage:getUsage(), byUsage:getPrimitiveType() }, { sf.VertexBuffer.Usage.Static, sf.PrimitiveType.Points })
    local byType = sf.VertexBuffer.new(sf.PrimitiveType.LineStrip)
    equal({ byType:getUsage(), byType:getPrimitiveType() }, { sf.VertexBuffer.Usage.Stream, sf.PrimitiveType.LineStrip })
    equal(sf.Keyboard.Scan.A, 0x10000)
end)

test("C++'s own number for a shifted enum is refused", function()
    local event, buffer = sf.Event_KeyPressed.new(), sf.VertexBuffer.new()
    check.raises("add 0x10000", sf.Keyboard.getDescription, sf.Keyboard.Scan.Enter - 0x10000)
    check.raises("add 0x10000", function() event.scancode = 36 end)
    check.raises("add 0x10000", buffer.setUsage, buffer, 1)
    check.raises("add 0x10000", sf.Window.new, sf.VideoMode.new({ 1, 1 }), "", sf.Style.Default, 0)
end)

test("an alias is the same table", function()
    assert(rawequal(sf.Keyboard.Scancode, sf.Keyboard.Scan))
    for alias, name in ("Vec2 Vector2f Ivec2 Vector2i Bvec2 Vector2b Vec3 Vector3f Ivec3 Vector3i Bvec3 Vector3b "
        .. "Vec4 Vector4f Ivec4 Vector4i Bvec4 Vector4b"):gmatch("(%w+) (%w+)") do
        assert(rawequal(assert(sf[alias]), sf[name]), alias)
    end
end)

test("constants refuse writes", function()
    equal({ sf.Color.White:unpack() }, { 255, 255, 255, 255 })
    equal(sf.BlendAdd.colorDstFactor, sf.BlendMode.Factor.One)
    equal(sf.Time.Zero:asMicroseconds(), 0)
    raises("read-only", function() sf.Color.White.r = 0 end)
    raises("constant", function() sf.Color.White = sf.Color.Red end)
    raises("read-only", sf.Transform.translate, sf.Transform.Identity, { 1, 1 })
    equal(sf.Color.White.r, 255)
end)

test("an unknown field reads nil and refuses a write, but a class takes new methods", function()
    local vector = sf.Vector2f.new(3, 4)
    equal(vector.z, nil)
    raises("no field 'z'", function() vector.z = 1 end)
    function sf.Vector2f.sum(self) return self.x + self.y end
    equal(vector:sum(), 7.0)
end)

test("a window handle wraps an integer", function()
    equal(sf.WindowHandle.new():toInteger(), 0)
    equal(sf.WindowHandle.new(42):toInteger(), 42)
    equal(sf.WindowHandle.fromInteger(42), sf.WindowHandle.new(42))
end)

test("what only C++ can use is absent", function()
    for _, name in ipairs({ "U8String", "Utf", "err", "Exception", "SoundFileFactory", "priv" }) do
        equal(sf[name], nil)
    end
    -- It returns a std::function.
    equal({ sf.TimeoutWithPredicate.getPredicate == nil, sf.TimeoutWithPredicate.getPeriod == nil }, { true, false })
end)

test("an engine's generic copy never shares an object", function()
    for _, name in ipairs({ "__copy", "__deepcopy" }) do
        local image, sprite = sf.Image.new({ 1, 1 }, sf.Color.Red), sf.Sprite.new(sf.Texture.new({ 3, 3 }))
        local otherImage, otherSprite = rawget(sf.Image, name)(image, {}), rawget(sf.Sprite, name)(sprite)
        image:setPixel({ 0, 0 }, sf.Color.Blue)
        sprite:setTexture(sf.Texture.new({ 1, 1 }))
        collectgarbage()
        collectgarbage()
        equal({ otherImage:getPixel(0, 0), otherSprite:getTexture():getSize().x }, { sf.Color.Red, 3 })
        check.raises("sf.Shader cannot be copied", rawget(sf.Shader, name), sf.Shader.new())
        check.raises("sf.LuaDrawable cannot be copied", rawget(sf.LuaDrawable, name), sf.LuaDrawable.new(print))
    end
end)

test("values have copy and deepcopy, and resources have only a copy constructor", function()
    local values = {
        sf.degrees(1), sf.seconds(1), sf.Color.new(1, 2, 3), sf.Transform.new():translate({ 1, 2 }),
        sf.VideoMode.new({ 1, 2 }), sf.IpAddress.new(10, 0, 0, 1), sf.IntRect.new(1, 2, 3, 4),
    }
    for _, value in ipairs(values) do
        assert(value:copy() == value and value:deepcopy() == value and not rawequal(value:copy(), value))
    end
    for _, name in ipairs({ "__copy", "__deepcopy" }) do
        local point = sf.Vector2f.new(1, 2)
        local twin = rawget(sf.Vector2f, name)(point)
        assert(twin == point and not rawequal(twin, point))
    end
    local vertex = sf.Vertex.new()
    local copy = vertex:deepcopy()
    copy.position.x = 5
    equal({ vertex.position.x, copy.position.x }, { 0.0, 5.0 })

    local circle = sf.CircleShape.new(5)
    local twin = sf.CircleShape.new(circle)
    circle:setRadius(6)
    equal({ twin:getRadius(), circle.deepcopy == nil, sf.Texture.copy == nil }, { 5.0, true, true })
end)

check.finish()
