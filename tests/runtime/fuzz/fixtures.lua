-- Files and objects that work, so that random calls get past the first check.
local confine = require("confine")
local fixtures = {}

local function contents(path)
    local file <close> = assert(io.open(path, "rb"), "start the fuzzer with run.sh, which gives it a scratch folder")
    return file:read("a")
end

local fontBytes = contents("scratch-font.ttf")

local stereo = { sf.SoundChannel.FrontLeft, sf.SoundChannel.FrontRight }
local samples = {}
for index = 1, 2000 do
    samples[index] = index * 13 % 5000
end
assert(sf.Image.new({ 8, 8 }, sf.Color.Red):saveToFile("image.png"))
for _, name in ipairs({ "sound.wav", "sound.ogg", "sound.flac" }) do
    assert(sf.SoundBuffer.new(samples, 2, 8000, stereo):saveToFile(name))
end

fixtures.shader = [[
uniform float f; uniform int i; uniform vec2 v[2]; uniform ivec3 n; uniform mat3 m; uniform sampler2D t;
void main() { gl_FragColor = texture2D(t, v[1]) * f * float(i + n.x) * m[0].x; }]]
assert(io.open("shader.frag", "w")):write(fixtures.shader):close()

local sounds = { "sound.wav", "sound.ogg", "sound.flac" }
fixtures.written = { "out.wav", "out.ogg", "out.flac", "out.png", "out.bmp", "out.jpg", "out.qoi", "out", "" }
fixtures.read = { "image.png", "scratch-font.ttf", "shader.frag", "missing", table.unpack(sounds) }
fixtures.bytes = { fontBytes, contents("image.png"), contents("sound.wav"), contents("sound.ogg"), contents("sound.flac") }

local function anySound()
    return sounds[math.random(#sounds)]
end

--- By class, a function that makes one or more.
fixtures.makers = {
    ["sf.Font"] = function()
        return math.random(2) == 1 and sf.Font.new("scratch-font.ttf") or sf.Font.new(sf.MemoryInputStream.new(fontBytes))
    end,
    ["sf.Image"] = function() return sf.Image.new({ math.random(16), math.random(16) }) end,
    ["sf.Texture"] = function() return sf.Texture.new({ math.random(32), math.random(32) }) end,
    ["sf.SpriteBatch"] = function()
        local batch = sf.SpriteBatch.new(sf.Texture.new({ 4, 4 }))
        batch:addAll({ 1, 2, 3, 4 }, { 4, 3, 2, 1 })
        return batch, sf.Sprite.new(batch:getTexture())
    end,
    ["sf.RenderTexture"] = function() return sf.RenderTexture.new({ 16, 16 }) end,
    ["sf.RenderTarget"] = function() return sf.RenderTexture.new({ 16, 16 }) end,
    ["sf.RenderWindow"] = function() return sf.RenderWindow.new(sf.VideoMode.new({ 16, 16 }), "fuzz") end,
    ["sf.Window"] = function() return sf.Window.new(sf.VideoMode.new({ 16, 16 }), "fuzz") end,
    ["sf.Shader"] = function() return sf.Shader.new("shader.frag", sf.Shader.Type.Fragment) end,
    ["sf.SoundBuffer"] = function() return sf.SoundBuffer.new(samples, 2, 8000, stereo) end,
    ["sf.Music"] = function() return sf.Music.new(anySound()) end,
    ["sf.InputSoundFile"] = function() return sf.InputSoundFile.new(anySound()) end,
    ["sf.OutputSoundFile"] = function() return sf.OutputSoundFile.new(fixtures.written[math.random(3)], 8000, 2, stereo) end,
    ["sf.TcpSocket"] = confine.connectedPair,
    ["sf.Socket"] = confine.connectedPair,
}

return fixtures
