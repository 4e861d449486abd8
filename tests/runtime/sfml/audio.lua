-- Samples, sound files and playback, on the device that plays nothing.
local check = require("check")
local test, equal, near = check.test, check.equal, check.near
assert(sf.PlaybackDevice.setDeviceToNull())

local Status = sf.SoundSource.Status
local stereo = { sf.SoundChannel.FrontLeft, sf.SoundChannel.FrontRight }
local rate, samples = 8000, { -32768, 32767 }
for index = 3, 1600 do
    samples[index] = math.floor(20000 * math.sin(index / 10))
end
local packed = string.pack(("h"):rep(#samples), table.unpack(samples))

local function tone() return sf.SoundBuffer.new(samples, 2, rate, stereo) end

test("samples as a table or a string", function()
    for _, given in ipairs({ samples, packed }) do
        local buffer = sf.SoundBuffer.new(given, 2, rate, stereo)
        equal({ buffer:getSampleCount(), buffer:getChannelCount(), buffer:getSampleRate() }, { 1600, 2, rate })
        equal({ buffer:getDuration():asMilliseconds(), buffer:getChannelMap() }, { 100, stereo })
        equal(buffer:getSamples(), samples)
        equal(buffer:getSamplesAsString(), packed)
    end
    check.raises("SoundBuffer", sf.SoundBuffer.new, { 0, 32768 }, 2, rate, stereo)
end)

for _, extension in ipairs({ "wav", "flac" }) do
    test("a lossless file: " .. extension, function()
        local path = "sound é中😀." .. extension
        assert(tone():saveToFile(path))
        equal(sf.SoundBuffer.new(path):getSamples(), samples)
        local buffer = sf.SoundBuffer.new()
        assert(buffer:loadFromMemory(check.readFile(path)))
        equal(buffer:getSamples(), samples)
        assert(os.remove(path))
    end)
end

test("a file written and read in pieces", function()
    local output = sf.OutputSoundFile.new("pieces.wav", rate, 2, stereo)
    output:write({ 1, 2, 3, 4 })
    output:write(string.pack("hh", 5, -6))
    output:close()
    local input <close> = sf.InputSoundFile.new(sf.MemoryInputStream.new(check.readFile("pieces.wav")))
    assert(os.remove("pieces.wav"))
    collectgarbage()
    equal({ input:read(4) }, { 4, { 1, 2, 3, 4 } })
    equal({ input:readAsString(100) }, { 2, string.pack("hh", 5, -6) })
    input:seek(2)
    equal({ input:read(2) }, { 2, { 3, 4 } })
    input:seek(sf.Time.Zero)
    equal(input:getSampleOffset(), 0)
end)

test("a sound plays, pauses and ends", function()
    local sound <close> = sf.Sound.new(tone())
    sound:setLooping(true)
    sound:play()
    check.await("playback", function() return sound:getPlayingOffset() > sf.Time.Zero end)
    sound:pause()
    equal(sound:getStatus(), Status.Paused)
    sound:setLooping(false)
    sound:play()
    check.await("the end", function() return sound:getStatus() == Status.Stopped end)
end)

test("music streams from memory", function()
    assert(tone():saveToFile("music.ogg"))
    local music <close> = sf.Music.new()
    assert(music:openFromMemory(check.readFile("music.ogg")) and os.remove("music.ogg"))
    collectgarbage()
    equal({ music:getDuration():asMilliseconds(), music:getChannelMap() }, { 100, stereo })
    music:setLoopPoints({ offset = sf.milliseconds(25), length = sf.milliseconds(50) })
    near(music:getLoopPoints().length:asSeconds(), 0.05, 0.001)
    music:play()
    check.await("the end", function() return music:getStatus() == Status.Stopped end)
end)

test("a source and the listener keep their places", function()
    local sound <close> = sf.Sound.new(tone())
    sound:setPosition(1, 2, 3)
    sound:setVolume(50)
    sound:setCone({ innerAngle = sf.degrees(30), outerAngle = sf.degrees(60), outerGain = 0.5 })
    equal(sound:getPosition(), sf.Vector3f.new(1, 2, 3))
    near({ sound:getVolume(), sound:getCone().outerAngle:asDegrees() }, { 50, 60 })
    sf.Listener.setPosition({ 4, 5, 6 })
    equal({ sf.Listener.getPositionXYZ() }, { 4.0, 5.0, 6.0 })
end)

check.finish()
