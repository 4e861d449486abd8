local check = require("check")

check.test("<< writes an integer as an Int32 or not at all, and a float as a Double", function()
    local packet = sf.Packet.new() << 1 << 1.0
    check.raises("does not fit in an Int32", function() return packet << (1 << 31) end)
    check.equal(packet:getDataAsString(), string.pack(">i4=d", 1, 1.0))
end)

--- The colour that a fragment shader gives, with `value` as its uniform `u`.
local function shaded(declaration, color, value, name, method)
    local shader = sf.Shader.new()
    local source = ("uniform %s; void main() { gl_FragColor = %s; }"):format(declaration, color)
    assert(shader:loadFromMemory("uniform bool u; void main() { gl_FragColor = vec4(u); }", sf.Shader.Type.Fragment))
    shader:setUniform("u", 1)
    assert(shader:loadFromMemory(source, sf.Shader.Type.Fragment))
    shader[method or "setUniform"](shader, name or "u", value)
    return check.render(1, 1, function(canvas) canvas:draw(sf.RectangleShape.new({ 1, 1 }), shader) end):getPixel({ 0, 0 })
end

check.test("a value follows the uniform's declared type", function()
    local red, shift = sf.Color.Red, sf.Transform.new():translate({ 1, 0 })
    check.equal(shaded("float u", "vec4(u, 0, 0, 1)", 1), red)
    check.equal(shaded("float u[2]", "vec4(u[1], 0, 0, 1)", 1, "u[1]"), red)
    check.equal(shaded("int u", "vec4(u, 0, 0, 1)", 1.0), red)
    check.equal(shaded("vec2 u", "vec4(u, 0, 1)", { 1, 0 }), red)
    check.equal(shaded("vec2 u", "vec4(u, 0, 1)", sf.Vector2i.new(1, 0)), red)
    check.equal(shaded("ivec2 u", "vec4(u.x == 16777217, u.y, 0, 1)", { 16777217, 0 }), red)
    check.equal(shaded("vec3 u", "vec4(u, 1)", { 1, 0, 0 }), red)
    check.equal(shaded("ivec3 u", "vec4(u, 1)", sf.Vector3f.new(1, 0, 0)), red)
    check.equal(shaded("vec4 u", "u", { x = 1.5, y = 0, z = 0, w = 1 }), red)
    check.equal(shaded("vec4 u", "u", sf.Color.new(10, 20, 30)), sf.Color.new(10, 20, 30))
    check.equal(shaded("ivec4 u", "vec4(u) / 255.0", { r = 10, g = 20, b = 30 }), sf.Color.new(10, 20, 30))
    check.equal(shaded("mat3 u", "vec4(u[2].xy, 0, 1)", shift), red)
    check.equal(shaded("mat4 u", "u[3]", shift), red)
    check.raises("holds integers, which 0.5 is not", shaded, "int u", "vec4(u)", 0.5)
end)

check.test("a colour sets a vec3, and numbers an array of integers", function()
    local red = sf.Color.Red
    check.equal(shaded("vec3 u", "vec4(u, 1)", red), red)
    check.equal(shaded("ivec3 u", "vec4(vec3(u) / 255.0, 1)", sf.Color.new(10, 20, 30)), sf.Color.new(10, 20, 30))
    check.equal(shaded("int u[1]", "vec4(u[0], 0, 0, 1)", { 1 }, "u", "setUniformArray"), red)
    check.equal(shaded("int u[3]", "vec4(u[2] - u[1], u[0], 0, 1)", { 0, 4, 5, 6 }, "u", "setUniformArray"), red)
    check.equal(shaded("int u[3]", "vec4(u[2] - u[1], u[0], 0, 1)", { 4, 5 }, "u[1]", "setUniformArray"), red)
    check.equal(shaded("ivec2 u[2]", "vec4(u[1], u[0])", { { 0, 1 }, { 1, 0 } }, "u", "setUniformVec2Array"), red)
    check.equal(shaded("bool u[2]", "vec4(u[1], u[0], 0, 1)", { 0, 1 }, "u", "setUniformArray"), red)
end)

check.test("a value that OpenGL would ignore raises", function()
    for _, row in ipairs({
        { "as vec2, but was given float", "vec2 u", "vec4(u, u)", 0.5 },
        { "as float, but was given bool", "float u", "vec4(u)", true },
        { "as vec2, but was given vec4", "vec2 u", "vec4(u, u)", sf.Color.Red },
        { "as vec4, but was given ivec3", "vec4 u", "u", sf.Ivec3.new(1, 2, 3) },
        { "as bvec3, but was given bvec2", "bvec3 u", "vec4(u, 1)", sf.Bvec2.new(true, true) },
        { "as mat2, but was given mat4", "mat2 u", "vec4(u[0], u[1])", sf.Transform.Identity },
        { "as mat4, but was given mat3", "mat4 u", "u[0]", sf.Mat3.new(sf.Transform.Identity) },
        { "as float, but was given sampler2D", "float u", "vec4(u)", sf.Texture.new({ 1, 1 }) },
        { "as float, but was given sampler2D", "float u", "vec4(u)", sf.Shader.CurrentTexture },
        { "as vec2, but was given float", "vec2 u[2]", "vec4(u[0], u[1])", { 1, 2 }, "u", "setUniformArray" },
        { "not an array", "float u", "vec4(u)", { 1, 2 }, "u", "setUniformArray" },
        { "which 0.5 is not", "int u[2]", "vec4(u[1])", { 1, 0.5 }, "u", "setUniformArray" },
        { "too large", "int u[2]", "vec4(u[1])", { 1, 16777217 }, "u", "setUniformArray" },
    }) do
        check.raises(row[1], shaded, table.unpack(row, 2))
    end
end)

check.test("an empty table of matrices sets nothing", function()
    local shader = sf.Shader.new()
    shader:setUniformMat3Array("u", {})
    shader:setUniformMat4Array("u", {})
    check.raises("not empty", shader.setUniformArray, shader, "u", {})
end)

check.test("vertices are set in bulk, from tables and strings", function()
    local array = sf.VertexArray.new(sf.PrimitiveType.Points, 3)
    local last = array[2]
    array:setPositions({ 1, 2, 3.5, 4 })
    array:setPositions(string.pack("ff", 5, 6), 2)
    array:setTexCoords({ 7, 8 }, 2)
    array:setColors("\1\2\3\4\5\6\7\8", 1)
    array:setColors({ 9, 9, 9, 9 })
    array:setColors({}, 3)
    check.equal({ array[0].position, array[1].position }, { sf.Vector2f.new(1, 2), sf.Vector2f.new(3.5, 4) })
    check.equal({ last.position, last.texCoords }, { sf.Vector2f.new(5, 6), sf.Vector2f.new(7, 8) })
    check.equal({ array[0].color, last.color }, { sf.Color.new(9, 9, 9, 9), sf.Color.new(5, 6, 7, 8) })
    check.raises("takes 2 numbers, but there are 3", array.setPositions, array, { 1, 2, 3 })
    check.raises("do not fit in an array of 3", array.setPositions, array, { 1, 2, 3, 4 }, 2)
    check.raises("do not fit in an array of 3", array.setColors, array, "abcd", math.maxinteger)
end)

check.test("vectors and rectangles convert between their types", function()
    check.equal(sf.Vector2u.new(3, 4):toVector2f(), sf.Vector2f.new(3, 4))
    check.equal(sf.Vector2f.new(-1.9, 2.9):toVector2i(), sf.Vector2i.new(-1, 2))
    check.equal(sf.Vector2f.new(-0.5, 3e9):toVector2u(), sf.Vector2u.new(0, 3000000000))
    check.equal(sf.Vector3f.new(1.5, 2, 3):toVector3i():toVector3f(), sf.Vector3f.new(1, 2, 3))
    check.equal(sf.FloatRect.new(1.5, 2, 3, 4):toIntRect():toFloatRect(), sf.FloatRect.new(1, 2, 3, 4))
    check.raises("-1 is out of range", sf.Vector2i.toVector2u, sf.Vector2i.new(-1, 0))
    check.raises("is out of range", sf.Vector2f.toVector2i, sf.Vector2f.new(0 / 0, 0))
    check.raises("is out of range", sf.Vector2u.toVector2i, sf.Vector2u.new(1 << 31, 0))
end)

check.test("an event is made from a payload, never from a table that several would fit", function()
    check.raises("which type", sf.Event.new, { size = { 1, 2 } })
    check.equal(sf.Event.new(sf.Event_Resized.new({ size = { 1, 2 } })):type(), "Resized")
end)

check.finish()
