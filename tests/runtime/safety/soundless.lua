-- Runs where ALSA lists a device but cannot open a default one, so SFML does not choose its null device by itself.
local check = require("check")
local Status, mono = sf.SoundSource.Status, { sf.SoundChannel.Mono }

local samples = ("\0\0"):rep(441)
local buffer = sf.SoundBuffer.new(samples, 1, 44100, mono)
local wave = string.pack("<c4I4c8I4I2I2I4I4I2I2c4s4", "RIFF", 36 + #samples, "WAVEfmt ", 16, 1, 1, 44100, 88200, 2, 16,
    "data", samples)

local function playToEnd(source)
    source:play()
    check.await("the end of the sound", function() return source:getStatus() == Status.Stopped end)
end

for name, make in pairs {
    sound = function() return sf.Sound.new(buffer) end,
    music = function()
        local music = sf.Music.new()
        assert(music:openFromMemory(wave))
        return music
    end,
    stream = function()
        local stream = sf.LuaSoundStream.new({ onGetData = function() return samples, false end, onSeek = function() end })
        stream:initialize(1, 44100, mono)
        return stream
    end,
} do
    check.test("a " .. name .. " has its default settings, and ends", function()
        local _ = sf.PlaybackDevice.setDeviceToDefault()
        local source <close> = make()
        check.equal({ source:getVolume(), source:getPitch(), source:isSpatializationEnabled() }, { 100.0, 1.0, true })
        playToEnd(source)
    end)
end

check.test("a source stays silent until it is played", function()
    for _, make in ipairs { sf.Music.new, function() return sf.Sound.new(buffer) end } do
        local _ = sf.PlaybackDevice.setDeviceToDefault()
        local source <close> = make()
        sf.sleep(sf.milliseconds(100))
        check.equal(source:getPlayingOffset(), sf.Time.Zero)
    end
end)

check.test("a sound survives a change to a device that is absent", function()
    local sound <close> = sf.Sound.new(buffer)
    sound:setVolume(50)
    for _, change in ipairs { sf.PlaybackDevice.setDeviceToDefault, function() return sf.PlaybackDevice.setDevice("absent") end } do
        change()
        check.equal(sound:getVolume(), 50.0)
        playToEnd(sound)
    end
end)

-- This test is the last, because nothing plays after it.
check.test("a failed change to a listed device ends playback, and says so", function()
    assert(sf.PlaybackDevice.setDevice("Discards samples"))
    do
        local sound <close> = sf.Sound.new(buffer)
        check.equal((sf.PlaybackDevice.setDevice("Unplugged")), false)
        sound:play()
        check.equal(sound:getStatus(), Status.Stopped)
    end
    local music <close> = sf.Music.new()
    assert(music:openFromMemory(wave))
    music:setVolume(50)
    music:play()
    check.equal(music:getStatus(), Status.Stopped)
    for _, change in ipairs { sf.PlaybackDevice.setDeviceToNull, sf.PlaybackDevice.setDeviceToDefault } do
        local changed, reason = change()
        check.equal(changed, false)
        assert(reason:find("failed switch", 1, true), reason)
    end
end)

check.finish()
