-- Two fragment shaders on one picture: luasf run examples/tour/shaders.lua
-- Any key shows the next one.
local window <close> = sf.RenderWindow.new(sf.VideoMode.new({ 512, 512 }), "Shaders")
window:setFramerateLimit(60)

local board = sf.Image.new({ 8, 8 }, sf.Color.new(250, 200, 60))
for square = 0, 63 do
    local x, y = square % 8, square // 8
    if (x + y) % 2 == 0 then board:setPixel({ x, y }, { 40, 90, 200 }) end
end
local texture = sf.Texture.new(board)
local picture = sf.Sprite.new(texture)
picture:setScale(64, 64)

---@param body string # computes `gl_FragColor` from `at`, the place in the picture
local function effect(body)
    local shader = sf.Shader.new()
    local source = "uniform sampler2D picture; uniform float time; void main() { vec2 at = gl_TexCoord[0].xy; %s }"
    assert(shader:loadFromMemory(source:format(body), sf.Shader.Type.Fragment)) -- The error has the compiler's log.
    shader:setUniform("picture", sf.Shader.CurrentTexture)
    return shader
end

local effects = {
    effect("gl_FragColor = texture2D(picture, at + 0.02 * sin(at.yx * 20.0 + time * 3.0));"),
    effect([[
        float light = 1.0 - smoothstep(0.1, 0.3, distance(at, 0.5 + 0.2 * vec2(cos(time), sin(time))));
        gl_FragColor = vec4(texture2D(picture, at).rgb * light, 1.0);]]),
}

local shown, clock = 1, sf.Clock.new()
while window:isOpen() do
    for event in window:events() do
        if event:isClosed() then window:close() end
        if event:isKeyPressed() then shown = shown % #effects + 1 end
    end
    effects[shown]:setUniform("time", clock:getElapsedTime():asSeconds())
    window:clear()
    window:draw(picture, { shader = effects[shown] })
    window:display()
end
