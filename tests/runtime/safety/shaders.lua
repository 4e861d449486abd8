-- Shaders in several OpenGL contexts. Mesa's software renderers may follow a deleted shader into a destroyed context, so
-- this test runs with freed memory overwritten, which turns that into a crash.
local check = require("check")

local box, nothing = sf.RectangleShape.new({ 4, 4 }), sf.VertexArray.new()

local function sourceOf(color) return "void main() { gl_FragColor = vec4(" .. color .. "); }" end
local function newShader()
    local shader = sf.Shader.new()
    assert(shader:loadFromMemory(sourceOf("1, 0, 0, 1"), sf.Shader.Type.Fragment))
    return shader
end
local function openWindow() return sf.RenderWindow.new(sf.VideoMode.new({ 16, 16 }), "shaders") end

local function colorIn(window)
    local picture <close> = sf.Texture.new(window:getSize())
    picture:update(window)
    return picture:copyToImage():getPixel({ 2, 2 })
end

local draws = {
    ["given to a draw"] = function(window, shader) window:draw(box, { shader = shader }) end,
    ["bound"] = function(window, shader)
        window:draw(box)
        sf.Shader.bind(shader)
        window:draw(box)
        sf.Shader.bind(nil)
    end,
    ["given to a render texture"] = function(window, shader)
        assert(window:setActive(true))
        local canvas <close> = sf.RenderTexture.new({ 4, 4 })
        canvas:draw(box, { shader = shader })
    end,
}

local endings = {
    closed = function(shader) local _ <close> = shader end,
    ["loaded again"] = function(shader) assert(shader:loadFromMemory(sourceOf("0, 1, 0, 1"), sf.Shader.Type.Fragment)) end,
}

for use, draw in pairs(draws) do
    for ending, finish in pairs(endings) do
        check.test(("a shader that is %s in two contexts can be %s before either is closed"):format(use, ending), function()
            for _, next in ipairs { nothing, box } do
                local second <close>, first = openWindow(), openWindow()
                local shader = newShader()
                draw(first, shader)
                first:draw(box)
                draw(second, shader)
                finish(shader)
                collectgarbage()
                if next == nothing then second:draw(nothing) end
                first:close()
                second:draw(box)
                check.equal(colorIn(second), sf.Color.White)
            end
        end)
    end
end

check.test("a shader that fails to load again keeps its program", function()
    local window <close>, shader = openWindow(), newShader()
    check.equal((shader:loadFromMemory("not GLSL", sf.Shader.Type.Fragment)), false)
    window:draw(box, { shader = shader })
    check.equal(colorIn(window), sf.Color.Red)
end)

check.test("each window has its own shader, and one is loaded again between frames", function()
    local first <close> = openWindow()
    local second <close> = openWindow()
    local changing, steady = newShader(), newShader()
    for frame = 1, 6 do
        if frame % 3 == 0 then endings["loaded again"](changing) end
        for _, pair in ipairs { { first, changing, frame < 3 and sf.Color.Red or sf.Color.Green }, { second, steady, sf.Color.Red } } do
            local window, shader, color = table.unpack(pair)
            window:draw(box, shader)
            check.equal(colorIn(window), color)
            window:display()
        end
    end
end)

check.test("a uniform reaches every window that draws with the shader", function()
    local windows, shader = { openWindow(), openWindow() }, sf.Shader.new()
    assert(shader:loadFromMemory("uniform vec4 tint; " .. sourceOf("tint"), sf.Shader.Type.Fragment))
    for _, color in ipairs { sf.Color.Red, sf.Color.Green, sf.Color.Blue } do
        shader:setUniform("tint", color)
        for _, window in ipairs(windows) do
            window:draw(box, shader)
            check.equal(colorIn(window), color)
        end
    end
end)

check.test("a bound shader stays bound when another shader is deleted", function()
    local first <close> = openWindow()
    local second <close> = openWindow()
    local shared, bound = newShader(), newShader()
    first:draw(box, shared)
    second:draw(box, shared)
    second:draw(box)
    sf.Shader.bind(bound)
    endings.closed(shared)
    collectgarbage()
    second:draw(box)
    check.equal(colorIn(second), sf.Color.Red)
end)

check.test("a sampler can change from the current texture to another, and back", function()
    local function textureOf(color) return sf.Texture.new(sf.Image.new({ 4, 4 }, color)) end
    local window <close>, shader, sprite = openWindow(), sf.Shader.new(), sf.Sprite.new(textureOf(sf.Color.Yellow))
    assert(shader:loadFromMemory("uniform sampler2D t; " .. sourceOf("texture2D(t, vec2(0.5))"), sf.Shader.Type.Fragment))
    local current, other = { sf.Shader.CurrentTexture, sf.Color.Yellow }, { textureOf(sf.Color.Red), sf.Color.Red }
    for _, step in ipairs { current, other, current } do
        shader:setUniform("t", step[1])
        window:draw(sprite, shader)
        check.equal(colorIn(window), step[2])
    end
end)

check.finish()
