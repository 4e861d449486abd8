local support = require("support")
local test, raises = support.test, support.raises

local Bytes = {}
Bytes.__index = Bytes

function Bytes:read(size)
    self.reads = self.reads + 1
    local piece = self.bytes:sub(self.position + 1, self.position + math.min(size, 5000))
    self.position = self.position + #piece
    return piece
end

function Bytes:seek(position)
    self.position = math.min(position, #self.bytes)
    return self.position
end

function Bytes:tell() return self.position end
function Bytes:getSize() return #self.bytes end

local function streamOf(bytes, methods)
    methods = setmetatable(methods or {}, Bytes)
    methods.bytes, methods.position, methods.reads = bytes, 0, 0
    return sf.LuaInputStream.new(methods), methods
end

local picture = sf.Image.new({ 3, 2 }, sf.Color.Red):saveToMemoryAsString("png")

test("a Lua stream answers like any other", function()
    local stream = streamOf("abcdef")
    assert(stream:getSize() == 6 and stream:seek(2) == 2)
    local count, bytes = stream:readAsString(3)
    assert(count == 3 and bytes == "cde" and stream:tell() == 5)
    assert(select(2, streamOf("", { read = function() return { 1, 2 } end }):readAsString(4)) == "\1\2")
    assert(streamOf("", { read = function() end }):read(4) == nil)
end)

test("resources load from it", function()
    assert(sf.Image.new((streamOf(picture))):getPixel({ 2, 1 }) == sf.Color.Red)
    assert(sf.Texture.new(streamOf(picture), true):getSize().x == 3)
    assert(sf.SoundBuffer.new((streamOf(support.wave))):getSampleCount() == 8000)
    assert(sf.Shader.new():loadFromStream(streamOf("void main() { gl_FragColor = vec4(1); }"), sf.Shader.Type.Fragment))
end)

test("music and fonts read it whole when they are opened", function()
    local stream, methods = streamOf(support.wave)
    local music <close>, heard = sf.Music.new(stream), false
    local reads = methods.reads
    assert(methods.position == #support.wave)
    collectgarbage()
    music:setEffectProcessor(support.watching(function(input) heard = heard or support.isLoud(input) end))
    music:play()
    support.await(function() return heard end)
    assert(methods.reads == reads)
    assert(music:openFromStream((streamOf(support.wave))) and music:getDuration() == sf.seconds(1))

    stream, methods = streamOf(support.readFile(argument))
    local font = sf.Font.new(sf.Font.new(stream))
    reads = methods.reads
    collectgarbage()
    collectgarbage()
    assert(sf.Text.new(font, "text"):getLocalBounds().size.x > 0 and methods.reads == reads)
end)

test("a stream that fails makes loading fail, and its error reaches the script", function()
    for _, name in ipairs({ "read", "seek", "getSize" }) do
        for _, object in ipairs({ sf.Image.new(), sf.SoundBuffer.new(), sf.Font.new(), sf.Music.new(), sf.InputSoundFile.new() }) do
            local load = object.loadFromStream or object.openFromStream
            assert(not load(object, (streamOf(picture, { [name] = function() end }))))
            raises("broken", load, object, (streamOf(picture, { [name] = function() error("broken") end })))
        end
    end
    raises("more than it was asked for", sf.Image.new, (streamOf(picture, { read = function(_, size) return ("x"):rep(size + 1) end })))
end)

test("a stream cannot change what is reading it", function()
    local image = sf.Image.new()
    raises("in use", image.loadFromStream, image, (streamOf(picture, { read = function() image:resize({ 9, 9 }) end })))
end)
