-- Runs where ALSA lists a device but cannot open a default one, so SFML does not choose its null device by itself.
local check = require("check")
local Status, mono = sf.SoundSource.Status, { sf.SoundChannel.Mono }

local samples = ("\0\16"):rep(8820)
local buffer = sf.SoundBuffer.new(samples, 1, 44100, mono)
local wave = string.pack("<c4I4c8I4I2I2I4I4I2I2c4s4", "RIFF", 36 + #samples, "WAVEfmt ", 16, 1, 1, 44100, 88200, 2, 16,
    "data", samples)

local function awaitEnd(source)
    check.await("the end of the sound", function() return source:getStatus() == Status.Stopped end)
end

local function playToEnd(source)
    source:play()
    awaitEnd(source)
end

local makers = {
    sound = function() return sf.Sound.new(buffer) end,
    music = function()
        local music = sf.Music.new()
        assert(music:openFromMemory(wave))
        return music
    end,
    stream = function()
        local isAtEnd = false
        local stream = sf.LuaSoundStream.new({
            onGetData = function()
                local chunk = not isAtEnd and samples or nil
                isAtEnd = true
                return chunk, false
            end,
            onSeek = function() isAtEnd = false end,
        })
        stream:initialize(1, 44100, mono)
        return stream
    end,
}

check.test("a music that is made first, and not opened, stays stopped on the null device", function()
    local music <close> = sf.Music.new()
    sf.sleep(sf.milliseconds(100))
    check.equal({ music:getVolume(), music:getStatus() }, { 100.0, Status.Stopped })
    check.equal(sf.PlaybackDevice.getDevice(), "NULL Playback Device")
end)

for name, make in pairs(makers) do
    check.test("a " .. name .. " has its default settings, and ends", function()
        local source <close> = make()
        check.equal({ source:getVolume(), source:getPitch(), source:isSpatializationEnabled() }, { 100.0, 1.0, true })
        playToEnd(source)
    end)

    check.test("a " .. name .. " that has ended plays from its start after a change of device", function()
        local source <close> = make()
        playToEnd(source)
        assert(sf.PlaybackDevice.setDeviceToNull())
        source:setPitch(0.01)
        source:play()
        sf.sleep(sf.milliseconds(50))
        check.equal(source:getStatus(), Status.Playing)
        assert(source:getPlayingOffset() < sf.milliseconds(190))
        source:setPitch(1)
        awaitEnd(source)
    end)
end

local function fails(expected, change, ...)
    local changed, reason = change(...)
    check.equal(changed, false)
    assert(reason:find(expected, 1, true), reason)
end

check.test("a sound survives a change to a device that is absent", function()
    local sound <close> = sf.Sound.new(buffer)
    sound:setVolume(50)
    fails("is absent", sf.PlaybackDevice.setDeviceToDefault)
    fails("no playback device of that name", sf.PlaybackDevice.setDevice, "absent")
    check.equal(sound:getVolume(), 50.0)
    playToEnd(sound)
end)

check.test("a device that does not open is refused, although a dropped sound has not been collected", function()
    assert(sf.PlaybackDevice.setDevice("Discards samples"))
    playToEnd(sf.Sound.new(buffer))
    fails("cannot be opened", sf.PlaybackDevice.setDevice, "Unplugged")
    local sound <close> = sf.Sound.new(buffer)
    check.equal(sf.PlaybackDevice.getDevice(), "Discards samples")
    fails("has failed", sf.PlaybackDevice.setDevice, "Unplugged")
    assert(sf.PlaybackDevice.setDeviceToNull())
    playToEnd(sound)
end)

-- This test is the last, because nothing plays after it.
check.test("a device that first fails under a sound ends playback, and says so", function()
    do
        local sound <close> = sf.Sound.new(buffer)
        sound:setLooping(true)
        sound:play()
        fails("cannot be opened", sf.PlaybackDevice.setDevice, "Busy")
        check.equal(sound:getStatus(), Status.Stopped)
    end
    local music <close> = sf.Music.new()
    assert(music:openFromMemory(wave))
    music:setVolume(50)
    music:play()
    check.equal(music:getStatus(), Status.Stopped)
    fails("failed switch", sf.PlaybackDevice.setDeviceToNull)
    fails("failed switch", sf.PlaybackDevice.setDeviceToDefault)
end)

check.finish()
