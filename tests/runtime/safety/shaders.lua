-- Mesa's software renderers follow a deleted shader into a destroyed context. This test runs with freed memory
-- overwritten, which turns that into a crash.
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

check.finish()
