local support = require("support")
local loadEffect, send = require("LuaSF.runner").loadEffect, require("LuaSF.runner").send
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

test("it gets what is sent while it plays", function()
    local sound <close>, effect = support.playingSound(), loadEffect(path, report, "receive")
    sound:setEffectProcessor(effect)
    for count = 1, 3 do
        send(effect, count, nil, { word = "a\0b", levels = { 0.5, true } })
        support.await(function()
            sf.sleep(sf.milliseconds(5))
            return support.readFile(report) == count .. " nil a\0b 0.5 true"
        end)
    end
end)

test("what cannot be sent raises, and leaves the effect as it was", function()
    local effect, deep = loadEffect(path, report, "receive"), {}
    for _ = 1, 14 do deep = { deep, deep, deep, deep, deep, deep } end
    raises("cannot send a function", send, effect, { print })
    raises("cannot send a userdata", send, effect, sf.Color.Red)
    raises("deeper than 16", send, effect, { { deep } })
    raises("attempt to index a nil value", send, effect, 1)
    raises("must return a second function", send, loadEffect(path, report, "pass"), 1)
    raises("effect from loadEffect expected", send, print)
    -- A table that is shared, or that holds itself, is copied once.
    local more = { word = "w", levels = { 1, 2 }, deep = deep }
    more.self = more
    send(effect, 4, false, more)
    effect({ 1, 2 }, 1, { 0, 0 }, 1, 2)
    assert(support.readFile(report) == "4 false w 1 2")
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

test("an effect's VM makes no OpenGL context, which another thread would have to destroy", function()
    raises("cannot use windows or graphics", loadEffect, path, report, "draw")
    raises("cannot use windows or graphics", send, loadEffect(path, report, "draw later"))
end)

os.remove(report)

-- This one is still playing when both states close.
leftPlaying = support.playingSound()
leftPlaying:setEffectProcessor(loadEffect(path, report, "pass"))
sf.sleep(sf.milliseconds(30))
