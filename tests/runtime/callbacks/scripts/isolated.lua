local support = require("support")
local loadEffect = require("LuaSF.runner").loadEffect
local test, raises = support.test, support.raises

local path, report = ..., os.tmpname()
assert(io.open(report, "w")):close()
isScriptsState = true
sf.PlaybackDevice.setDeviceToNull()

test("an effect in its own VM runs while the script holds its own, and its garbage is collected", function()
    local sound <close>, kilobytes = support.playingSound(), nil
    sound:setEffectProcessor(loadEffect(path, report))
    collectgarbage()
    support.holdVm(function()
        local file <close> = assert(io.open(report))
        kilobytes = file:read("n")
        return kilobytes
    end)
    -- It has made over 20,000 KB.
    assert(kilobytes < 5000, kilobytes)
end)

test("it can be called like any effect", function()
    local result = loadEffect(path, report)({ 1, 2 }, 1, { 0, 0 }, 1, 2)
    assert(result.outputFrameCount == 1 and result.outputFrames[2] == 2)
end)

test("what a block closes or drops is destroyed while the effect goes on", function()
    for _, ending in ipairs({ "close", "drop" }) do
        local sound <close>, socket = support.playingSound(), sf.UdpSocket.new()
        sound:setEffectProcessor(loadEffect(path, report, ending))
        local port = tonumber(support.readFile(report))
        support.await(function()
            sf.sleep(sf.milliseconds(50))
            return socket:bind(port, sf.IpAddress.LocalHost) == sf.Socket.Status.Done
        end)
    end
end)

test("replaced effects are closed without waiting for the collector", function()
    assert(io.open(report, "w")):close()
    local sound <close> = support.playingSound()
    for loaded = 1, 20 do
        sound:setEffectProcessor(loadEffect(path, report, "count"))
        assert(loaded - #support.readFile(report) <= 5, loaded)
    end
    sound:setEffectProcessor(nil)
end)

test("a file that gives no effect raises", function()
    raises("cannot open", loadEffect, path .. ".absent")
    raises("isolated_effect.lua:4: broken", loadEffect, path, report, "raise")
    raises("must return a function", loadEffect, path, report, "number")
    raises("string expected", loadEffect, path, {})
    raises("string expected", loadEffect)
end)

os.remove(report)

-- This one is still playing when both states close.
leftPlaying = support.playingSound()
leftPlaying:setEffectProcessor(loadEffect(path, report, "pass"))
sf.sleep(sf.milliseconds(30))
