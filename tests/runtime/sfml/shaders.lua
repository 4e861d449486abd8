-- Each type of uniform, seen in the colour that a shader computes from it.
local check = require("check")
local test, near, raises = check.test, check.near, check.raises

local function source(declaration, color)
    return ("#version 120\nuniform %s;\nvoid main() { gl_FragColor = vec4(%s, 1.0); }"):format(declaration, color)
end

local function compile(declaration, color)
    local shader = sf.Shader.new()
    assert(shader:loadFromMemory(source(declaration, color), sf.Shader.Type.Fragment))
    return shader
end

local function colorOf(shader, drawable)
    local image = check.render(1, 1, function(canvas) canvas:draw(drawable or sf.RectangleShape.new({ 1, 1 }), shader) end)
    local r, g, b = image:getPixel(0, 0):unpack()
    return { r / 255, g / 255, b / 255 }
end

local function plain(color) return sf.Texture.new(sf.Image.new({ 1, 1 }, color)) end
local shift = sf.Transform.new():translate({ 0.2, 0.4 })
local teal = sf.Color.new(51, 102, 153)
local wanted = { 0.2, 0.4, 0.6 }

-- Each row gives `wanted`.
local uniforms = {
    { "float", "u, 0.4, 0.6", 0.2 },
    { "float", "u * 0.2, 0.4, 0.6", 1 },
    { "int", "float(u) * 0.1, 0.4, 0.6", 2 },
    { "bool", "u ? 0.2 : 1.0, 0.4, 0.6", true },
    { "vec2", "u, 0.6", sf.Vec2.new(0.2, 0.4) },
    { "vec3", "u", sf.Vec3.new(0.2, 0.4, 0.6) },
    { "vec4", "u.yzw", sf.Vec4.new(0, 0.2, 0.4, 0.6) },
    { "vec4", "u.rgb", teal },
    { "ivec2", "vec2(u) * 0.1, 0.6", sf.Ivec2.new(2, 4) },
    { "ivec3", "vec3(u) * 0.1", sf.Ivec3.new(2, 4, 6) },
    { "ivec4", "vec3(u.yzw) * 0.1", sf.Ivec4.new(0, 2, 4, 6) },
    { "bvec2", "vec2(u) * 0.2 + vec2(0.0, 0.4), 0.6", sf.Bvec2.new(true, false) },
    { "bvec3", "vec3(u) * 0.2 + vec3(0.0, 0.4, 0.4)", sf.Bvec3.new(true, false, true) },
    { "bvec4", "vec3(u.yzw) * 0.2 + vec3(0.0, 0.4, 0.4)", sf.Bvec4.new(false, true, false, true) },
    { "mat3", "u[2].xy, 0.6", sf.Mat3.new(shift) },
    { "mat4", "u[3].xy, 0.6", sf.Mat4.new(shift) },
    { "sampler2D", "texture2D(u, vec2(0.5)).rgb", plain(teal) },
}
for _, row in ipairs(uniforms) do
    test(("a %s from %s"):format(row[1], row[3]), function()
        local shader = compile(row[1] .. " u", row[2])
        shader:setUniform("u", row[3])
        near(colorOf(shader), wanted, 0.005)
    end)
end

local arrays = {
    Float = { "u[0], u[1], 0.6", { 0.2, 0.4 } },
    Vec2 = { "u[0].x, u[1]", { sf.Vec2.new(0.2, 0), sf.Vec2.new(0.4, 0.6) } },
    Vec3 = { "u[0] + u[1]", { sf.Vec3.new(0.2, 0, 0), sf.Vec3.new(0, 0.4, 0.6) } },
    Vec4 = { "u[0].w, u[1].zw", { sf.Vec4.new(0, 0, 0, 0.2), sf.Vec4.new(0, 0, 0.4, 0.6) } },
    Mat3 = { "(u[0] * u[1])[2].xy, 0.6", { sf.Mat3.new(sf.Transform.Identity), sf.Mat3.new(shift) } },
    Mat4 = { "(u[0] * u[1])[3].xy, 0.6", { sf.Mat4.new(sf.Transform.Identity), sf.Mat4.new(shift) } },
}
for kind, row in pairs(arrays) do
    local typed = "setUniform" .. kind .. "Array"
    for _, method in ipairs({ "setUniformArray", typed }) do
        test(("%s of %s"):format(method, kind), function()
            local shader = compile(kind:lower() .. " u[2]", row[1])
            shader[method](shader, "u", row[2])
            shader[typed](shader, "u", {})
            near(colorOf(shader), wanted, 0.005)
        end)
    end
end

test("an array needs elements of one type", function()
    local shader = compile("float u[2]", "u[0], u[1], 0.0")
    raises("setUniformArray", shader.setUniformArray, shader, "u", {})
    raises("setUniformArray", shader.setUniformArray, shader, "u", { 1, sf.Vec2.new() })
end)

test("a number that an integer uniform cannot take is refused", function()
    local shader = compile("int u", "vec3(float(u))")
    raises("'u' holds integers", shader.setUniform, shader, "u", 1.5)
    raises("too large", shader.setUniform, shader, "u", 16777217.0)
    shader = compile("sampler2D u", "texture2D(u, vec2(0.5)).rgb")
    raises("no texture unit 99999", shader.setUniform, shader, "u", 99999)
    shader:setUniform("u", 0)
end)

test("the current texture", function()
    local shader = compile("sampler2D u", "texture2D(u, vec2(0.5)).rgb")
    shader:setUniform("u", sf.Shader.CurrentTexture)
    near(colorOf(shader, sf.Sprite.new(plain(teal))), wanted, 0.005)
end)

test("a shader from a path or a stream", function()
    local path, text = "shader é中.frag", source("float unused", "0.2, 0.4, 0.6")
    assert(io.open(path, "wb")):write(text):close()
    near(colorOf(sf.Shader.new(path, sf.Shader.Type.Fragment)), wanted, 0.005)
    near(colorOf(sf.Shader.new(sf.MemoryInputStream.new(text), sf.Shader.Type.Fragment)), wanted, 0.005)
    assert(os.remove(path))
    raises("Failed to load shader", sf.Shader.new, text, sf.Shader.Type.Fragment)
end)

check.finish()
