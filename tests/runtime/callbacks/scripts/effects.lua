local support = require("support")
local test, await, raises, watching = support.test, support.await, support.raises, support.watching

test("an effect hears its source, and goes on after it has stopped", function()
    local music <close> = sf.Music.new()
    assert(music:openFromMemory(support.wave))
    local heard, ended
    music:setEffectProcessor(watching(function(input)
        heard, ended = heard or support.isLoud(input), not support.isLoud(input)
    end))
    music:play()
    await(function() return heard end)
    music:stop()
    ended = false
    await(function() return ended end)
end)

test("effects run only while the script waits", function()
    local sound <close>, blocks = support.playingSound(), 0
    sound:setEffectProcessor(watching(function() blocks = blocks + 1 end))
    support.holdVm(function(seconds) return seconds > 0.05 end)
    assert(blocks == 0)
    await(function() return blocks > 0 end)
end)

test("display and waitEvent leave the VM too", function()
    local sound <close>, blocks = support.playingSound(), 0
    sound:setEffectProcessor(watching(function() blocks = blocks + 1 end))
    local window <close> = sf.Window.new(sf.VideoMode.new({ 16, 16 }), "waits")
    window:setFramerateLimit(50)
    support.holdVm(function() return window:display() or blocks > 0 end)
    blocks = 0
    support.holdVm(function() return window:waitEvent(sf.milliseconds(20)) == nil and blocks > 0 end)
end)

test("a replaced or cleared effect never runs again, and is collected", function()
    local sound <close>, last = support.playingSound(), nil
    for round = 1, 5 do
        assert(support.isCollected(function()
            local effect = watching(function() last = round end)
            sound:setEffectProcessor(effect)
            await(function() return last == round end)
            sound:setEffectProcessor(nil)
            return effect
        end))
        last = nil
        sf.sleep(sf.milliseconds(15))
        assert(last == nil)
    end
    raises("expected function", sound.setEffectProcessor, sound, {})
end)

test("an effect that captures its own sound is collected with it", function()
    assert(support.isCollected(function()
        local sound, volume = support.playingSound(), nil
        sound:setEffectProcessor(watching(function() volume = sound:getVolume() end))
        await(function() return volume end)
        sound:stop()
        return sound
    end))
end)

test("a new effect starts afresh after an error", function()
    local sound <close>, ran = support.playingSound(), false
    sound:setEffectProcessor(function() error("broken") end)
    support.contains(await(takeError), "broken")
    sound:setEffectProcessor(watching(function() ran = true end))
    await(function() return ran end)
end)

test("an effect survives a new buffer and a new device", function()
    local sound <close>, heard = support.playingSound(), false
    sound:setEffectProcessor(watching(function(input) heard = support.isLoud(input) end))
    sound:setBuffer(sf.SoundBuffer.new(support.samples, 1, 8000, support.mono))
    assert(sf.PlaybackDevice.setDeviceToNull())
    sound:play()
    await(function() return heard end)
end)

test("calls that would wait for the audio thread raise on it", function()
    local sound, other, music = support.playingSound(), support.playingSound(), sf.Music.new()
    local buffer = sf.SoundBuffer.new()
    for _, call in ipairs({
        { sound.stop, sound },
        { other.stop, other },
        { sf.SoundSource.stop, sound },
        { sound.setBuffer, sound, buffer },
        { sound.setEffectProcessor, sound, print },
        { music.stop, music },
        { music.openFromMemory, music, support.wave },
        { buffer.loadFromMemory, buffer, support.wave },
        { sf.PlaybackDevice.setDeviceToNull },
    }) do
        sound:setEffectProcessor(function() call[1](table.unpack(call, 2)) end)
        support.contains(await(takeError), "waits for the audio thread")
    end
end)

test("a sound that an effect closes or collects is destroyed on the script's thread", function()
    local sound, blocks = support.playingSound(), 0
    sound:setEffectProcessor(watching(function()
        blocks = blocks + 1
        local _ <close> = sound
        sf.Sound.new(sf.SoundBuffer.new(support.samples, 1, 8000, support.mono))
        collectgarbage()
    end))
    await(function() return blocks > 0 end)
    raises("is closed", sound.getVolume, sound)
    blocks = 0
    sf.sleep(sf.milliseconds(30))
    assert(blocks == 0)
end)
