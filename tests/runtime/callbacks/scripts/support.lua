package.path = package.searchpath("support", package.path):gsub("support.lua$", "../../sfml/?.lua;") .. package.path
local check = require("check")

local support = { raises = check.raises, readFile = check.readFile, mono = { sf.SoundChannel.Mono } }

-- Stops at the first failure, and at a deferred error that a test has not taken.
function support.test(name, body)
    print(name)
    body()
    collectgarbage()
    collectgarbage()
    local left = takeError and takeError()
    assert(not left, left)
end

function support.contains(text, part)
    assert(tostring(text):find(part, 1, true), ("no '%s' in: %s"):format(part, text))
end

-- Leaves the VM until the condition gives a value.
function support.await(condition) return check.await("a callback", condition) end

-- Spins until the condition holds, and never leaves the VM by itself.
function support.holdVm(condition)
    local clock = sf.Clock.new()
    while not condition(clock:getElapsedTime():asSeconds()) do
        assert(clock:getElapsedTime():asSeconds() < 60, "it never happened")
    end
end

-- Whether what `make` returns is collected.
function support.isCollected(make)
    local weak = setmetatable({ make() }, { __mode = "v" })
    for _ = 1, 3 do collectgarbage() end
    return next(weak) == nil
end

support.samples = ("<i2"):pack(8000):rep(8000)
support.wave = ("<c4I4c8I4I2I2I4I4I2I2c4I4"):pack("RIFF", 36 + 16000, "WAVEfmt ", 16, 1, 1, 8000, 16000, 2, 16, "data", 16000)
    .. support.samples

function support.playingSound()
    local sound = sf.Sound.new(sf.SoundBuffer.new(support.samples, 1, 8000, support.mono))
    sound:setLooping(true)
    sound:play()
    return sound
end

-- An effect that changes nothing, and shows each block to `watch`.
function support.watching(watch)
    return function(input, count)
        watch(input)
        return { inputFrameCount = count, outputFrameCount = count, outputFrames = input }
    end
end

function support.isLoud(input)
    return input and input[#input] > 0.05
end

return support
