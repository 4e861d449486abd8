local support = require("support")
local test, await, raises = support.test, support.await, support.raises

local function logging(log)
    return {
        onStart = function() return table.insert(log, "start") or true end,
        onProcessSamples = function(_, samples) return table.insert(log, #samples) or true end,
        onStop = function() table.insert(log, "stop") end,
    }
end

test("a function receives samples until it returns false", function()
    local calls = 0
    local recorder <close> = sf.LuaSoundRecorder.new(function(samples)
        assert(math.type(samples[1]) == "integer")
        calls = calls + 1
        return calls < 2
    end)
    assert(recorder:start(8000))
    await(function() return calls == 2 end)
    sf.sleep(sf.milliseconds(50))
    recorder:stop()
    assert(calls == 2)
end)

test("samples queue while the VM is taken, and arrive later or at stop", function()
    for _, waits in ipairs({ true, false }) do
        local log = {}
        local recorder <close> = sf.LuaSoundRecorder.new(logging(log))
        assert(recorder:start(8000))
        support.holdVm(function(seconds) return seconds > 0.5 end)
        assert(#log == 1)
        if waits then await(function() return log[2] end) end
        recorder:stop()
        -- One block is 80 samples.
        assert(log[1] == "start" and log[2] > 160 and log[#log] == "stop")
    end
end)

test("onStart can refuse, and its error reaches the script", function()
    local methods = logging({})
    methods.onStart = function() return false end
    assert(not sf.LuaSoundRecorder.new(methods):start())
    methods.onStart = function() error("broken") end
    raises("broken", sf.SoundRecorder.start, sf.LuaSoundRecorder.new(methods))
end)

test("an error on the capture thread is deferred once", function()
    local recorder
    recorder = sf.LuaSoundRecorder.new(function() recorder:stop() end)
    assert(recorder:start())
    support.contains(await(takeError), "waits for the audio thread")
    sf.sleep(sf.milliseconds(50))
    recorder:stop()
end)

test("a running recorder that is dropped stops without calling Lua", function()
    local log = {}
    assert(support.isCollected(function()
        local recorder = sf.LuaSoundRecorder.new(logging(log))
        assert(recorder:start())
        return recorder
    end))
    assert(#log == 1)
end)
