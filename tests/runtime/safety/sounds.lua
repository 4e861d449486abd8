local check = require("check")
assert(sf.PlaybackDevice.setDeviceToNull())

local Status, mono = sf.SoundSource.Status, { sf.SoundChannel.Mono }
local stereo = { sf.SoundChannel.FrontLeft, sf.SoundChannel.FrontRight }

local function silence(count)
    return ("\0\0"):rep(count)
end
assert(sf.SoundBuffer.new(silence(80000), 1, 8000, mono):saveToFile("ten.wav"))

check.test("reloading a buffer stops its sounds first, even if it then fails", function()
    local buffer = sf.SoundBuffer.new("ten.wav")
    local sound = sf.Sound.new(sf.Sound.new(buffer))
    sound:setPlayingOffset(sf.seconds(9))
    sound:play()
    check.equal(buffer:loadFromSamples(silence(2), 2, 8000, mono), false)
    check.equal(sound:getStatus(), Status.Stopped)
    sound:play()
    check.await("the end", function() return sound:getStatus() == Status.Stopped end)
end)

for name, make in pairs({
    sound = function() return sf.Sound.new(sf.SoundBuffer.new("ten.wav")) end,
    music = function() return sf.Music.new("ten.wav") end,
}) do
    check.test("a dropped " .. name .. " lives until it stops", function()
        local weak = setmetatable({}, { __mode = "v" })
        local function survives()
            for _ = 1, 3 do
                collectgarbage()
            end
            return weak[1] ~= nil
        end
        for _, ending in ipairs({
            function(source) source:pause() end,
            function(source) source:stop() end,
            function(source) local _ <close> = source end,
            function(source)
                source:setPlayingOffset(sf.seconds(9.99))
                source:setLooping(false)
                check.await("the end", function() return source:getStatus() == Status.Stopped end)
            end,
        }) do
            coroutine.wrap(function()
                local source = make()
                source:setLooping(true)
                source:play()
                weak[1] = source
            end)()
            assert(survives())
            check.equal(weak[1]:getStatus(), Status.Playing)
            coroutine.wrap(function() ending(weak[1]) end)()
            assert(not survives())
        end
    end)
end

local function shot(sample, effect)
    local sound = sf.Sound.new(sf.SoundBuffer.new({ sample, sample }, 1, 8000, { sf.SoundChannel.Mono }))
    sound:setEffectProcessor(effect)
    sound:play()
    return sound
end

check.test("a dropped sound lives while its effect makes a tail", function()
    local weak, level = setmetatable({}, { __mode = "v" }), 0.5
    local blocks = 0
    weak[1] = shot(8000, function(_, given, output, room)
        output[1], blocks = level, blocks + 1
        return { inputFrameCount = given, outputFrameCount = room }
    end)
    check.await("the tail", function() return blocks > 3 and weak[1]:getStatus() == Status.Stopped end)
    local function isGone()
        collectgarbage()
        collectgarbage()
        return weak[1] == nil
    end
    assert(not isGone())
    level = 0
    check.await("its end", isGone)
end)

check.test("dropped sounds with effects do not wait for a large heap's collection", function()
    local heap = {}
    for index = 1, 100000 do
        heap[index] = {}
    end
    collectgarbage()
    local most = check.mostAlive(200, function()
        local sound = shot(0, function(_, given) return { inputFrameCount = given, outputFrameCount = 0 } end)
        sound:stop()
        return sound
    end)
    assert(most < 70 and heap, most)
end)

check.test("an offset outside a sound is clamped", function()
    local sound = sf.Sound.new(sf.SoundBuffer.new("ten.wav"))
    sound:setPlayingOffset(sf.seconds(-1))
    check.equal(sound:getPlayingOffset(), sf.Time.Zero)
    sound:play()
    sound:setPlayingOffset(sf.seconds(1e6))
    check.await("the end", function() return sound:getStatus() == Status.Stopped end)
end)

check.test("a music goes on playing when it is moved", function()
    local music = sf.Music.new("ten.wav")
    music:setLooping(true)
    music:play()
    for round = 1, 50 do
        music:setPlayingOffset(sf.seconds(round % 9))
        music:setLoopPoints({ sf.Time.Zero, sf.seconds(9 + round % 2) })
        music:play()
        check.equal(music:getStatus(), Status.Playing)
    end
end)

check.test("a source with nothing to play stays stopped", function()
    local music = sf.Music.new("ten.wav")
    music:setVolume(50)
    music:play()
    check.equal(music:openFromFile("missing.wav"), false)
    check.near(music:getVolume(), 50)
    for _, source in ipairs({ music, sf.Music.new(), sf.Sound.new(sf.SoundBuffer.new()) }) do
        sf.SoundSource.play(source)
        check.equal(source:getStatus(), Status.Stopped)
        source:stop()
    end
end)

check.test("a source may be faster than sound", function()
    local sound = sf.Sound.new(sf.SoundBuffer.new("ten.wav"))
    sound:setPosition({ -10, 0, 0 })
    sound:setDopplerFactor(2)
    sound:setVelocity({ 1000, 0, 0 })
    check.equal({ sound:getVelocity().x, sound:getDopplerFactor() }, { 1000.0, 2.0 })
    sound:play()
    check.await("the end, ten times sooner", function() return sound:getStatus() == Status.Stopped end)
    check.raises("not a coordinate", sound.setPosition, sound, { math.huge, 0, 0 })
end)

check.test("an effect that takes a block in parts gets each sample once", function()
    local ramp = {}
    for index = 1, 48000 do
        ramp[index] = index // 2
    end
    local sound, last, parts = sf.Sound.new(sf.SoundBuffer.new(ramp, 1, 48000, mono)), 0, 0
    sound:setSpatializationEnabled(false)
    sound:setEffectProcessor(function(input, inputCount, _, outputCount)
        local count = input and math.min(inputCount, outputCount, 16) or 0
        if count > 0 and input[1] > 0 then
            parts, last = input[1] > last and parts + 1 or math.mininteger, input[1]
        end
        return { inputFrameCount = count, outputFrameCount = count }
    end)
    sound:play()
    check.await("parts", function() return parts < 0 or parts > 100 end)
    assert(parts > 0, "samples came again, or out of order")
end)

check.test("a music has its stream to itself", function()
    local stream = sf.FileInputStream.new("ten.wav")
    local probe = sf.InputSoundFile.new(stream)
    check.raises("another object still uses it", sf.Music.new, stream)
    check.equal(probe:getSampleCount(), 80000)
    probe = nil
    local music = sf.Music.new(stream)
    check.raises("is being read", stream.seek, stream, 0)
    assert(music:openFromStream(stream))
    assert(music:openFromFile("ten.wav"))
    check.equal(stream:seek(0), 0)
end)

check.test("a sound file keeps its place in a stream that the script moves", function()
    local noise = {}
    for index = 1, 50000 do
        noise[index] = index * index % 30011
    end
    assert(sf.SoundBuffer.new(noise, 1, 8000, mono):saveToFile("noise.flac"))
    local stream = sf.FileInputStream.new("noise.flac")
    local file = sf.InputSoundFile.new(stream)
    stream:seek(0)
    check.equal(select(2, file:read(50000)), noise)
end)

check.test("sound files check their state and their channels", function()
    local input, output = sf.InputSoundFile.new(), sf.OutputSoundFile.new()
    check.raises("a file that is open", input.read, input, 1)
    check.raises("a file that is open", input.seek, input, sf.Time.Zero)
    check.raises("no sound file is open", output.write, output, { 1 })
    check.raises("2 entries for 6 channels", output.openFromFile, output, "out.wav", 8000, 6, stereo)
    check.raises("2 entries for 1 channels", output.openFromFile, output, "out.ogg", 8000, 1, stereo)
    assert(output:openFromFile("out.flac", 8000, 2, stereo))
    check.raises("3 samples do not divide among 2", output.write, output, { 1, 2, 3 })
    output:close()
    check.raises("no sound file is open", output.write, output, { 1, 2 })
    local odd = sf.SoundBuffer.new({ 1, 2, 3 }, 2, 8000, stereo)
    check.raises("do not divide", odd.saveToFile, odd, "out.flac")
    check.raises("at most 768000", sf.SoundBuffer.new, { 1 }, 1, 1 << 31, mono)
    check.raises("at most 100", sf.Sound.setPitch, sf.Sound.new(odd), 0 / 0)
end)

check.finish()
