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
