local support = require("support")
local test, await, raises = support.test, support.await, support.raises

local chunk = support.samples:sub(1, 160)

local function playing(methods, isLooping)
    methods.onSeek = methods.onSeek or function() end
    local stream = sf.LuaSoundStream.new(methods)
    stream:initialize(1, 8000, support.mono)
    stream:setLooping(isLooping == true)
    stream:play()
    return stream
end

local function awaitEnd(stream)
    await(function() return stream:getStatus() == sf.SoundSource.Status.Stopped end)
end

test("samples from a string or a table are heard, until nil", function()
    for _, samples in ipairs({ chunk, { ("<i2"):rep(80):unpack(chunk) } }) do
        if type(samples) == "table" then samples[81] = nil end
        local heard = false
        local stream <close> = playing({ onGetData = function() return not heard and samples or nil end })
        stream:setEffectProcessor(support.watching(function(input) heard = heard or support.isLoud(input) end))
        awaitEnd(stream)
        assert(heard)
    end
end)

test("one wait, however short, fetches more than a frame of 50 ms ahead", function()
    for _, pitch in ipairs({ 1, 3 }) do
        local fetched = 0
        local stream <close> = playing({
            onGetData = function()
                fetched = fetched + 80
                return chunk
            end,
        })
        stream:setPitch(pitch)
        for _ = 1, 2 do
            -- The mixer plays silence after what is queued, and the offset counts that too.
            local drained = stream:getPlayingOffset() + sf.seconds(0.4 * pitch)
            support.holdVm(function() return stream:getPlayingOffset() > drained end)
            fetched = 0
            sf.sleep(sf.Time.Zero)
            assert(fetched >= 0.1 * 8000 * pitch, fetched)
        end
    end
end)

test("a loop has no gap, however it ends", function()
    for _, isMarked in ipairs({ true, false }) do
        local methods, fetched = {}, 0
        function methods:onSeek() self.isOver = false end
        function methods:onGetData()
            if self.isOver then return nil end
            self.isOver, fetched = true, fetched + 80
            return chunk, not isMarked
        end
        local stream <close> = playing(methods, true)
        support.holdVm(function() return stream:getPlayingOffset():asSeconds() > 0.3 end)
        sf.sleep(sf.Time.Zero)
        assert(fetched > 5 * 80, fetched)
        await(function() return fetched > 4000 end)
        assert(stream:getStatus() == sf.SoundSource.Status.Playing)
    end
end)

test("a stream that is not playing is not asked", function()
    local calls = 0
    local stream <close> = playing({
        onGetData = function()
            calls = calls + 1
            return chunk
        end,
    })
    await(function() return calls > 0 end)
    stream:stop()
    calls = 0
    sf.sleep(sf.milliseconds(50))
    assert(calls == 0)
end)

test("it plays silence when it has nothing, and goes on afterwards", function()
    local calls = 0
    local stream <close> = playing({
        onGetData = function()
            calls = calls + 1
            return ""
        end,
    })
    support.holdVm(function() return stream:getPlayingOffset():asSeconds() > 0.05 end)
    assert(calls == 0)
    await(function() return calls > 3 end)
    assert(stream:getStatus() == sf.SoundSource.Status.Playing)
end)

test("a seek is delivered before the next samples", function()
    local methods = {}
    function methods:onSeek(offset) self.offset = offset:asSeconds() end
    function methods:onGetData()
        self.offsetAtRead = self.offset
        return chunk
    end
    local stream <close> = playing(methods)
    stream:setPlayingOffset(sf.seconds(2))
    await(function() return methods.offsetAtRead == 2 end)
end)

test("looping seeks to the start, or asks onLoop after the last chunk", function()
    local restarts = 0
    local rewound <close> = playing({
        onGetData = function() return chunk, false end,
        onSeek = function(_, offset) restarts = restarts + (offset == sf.Time.Zero and 1 or 0) end,
    }, true)
    await(function() return restarts > 3 end)

    local loops = 0
    local looped <close> = playing({
        onGetData = function() return chunk, false end,
        onLoop = function()
            loops = loops + 1
            return 0
        end,
    }, true)
    await(function() return loops > 3 end)
end)

test("an error is deferred once, and ends the stream", function()
    for message, onGetData in pairs({
        ["broken"] = function() error("broken") end,
        ["bad samples"] = function() return { 40000 } end,
        ["second result"] = function() return chunk, 1 end,
        ["waits for the audio thread"] = function(self) self.stream:stop() end,
    }) do
        local methods = { onGetData = onGetData }
        local stream <close> = playing(methods)
        methods.stream = stream
        awaitEnd(stream)
        support.contains(takeError(), message)
    end
end)

test("a format that SFML cannot play is refused", function()
    local stream <close> = sf.LuaSoundStream.new({ onGetData = function() return { 1, 2, 3 } end, onSeek = function() end })
    stream:play()
    awaitEnd(stream)
    raises("channels", stream.initialize, stream, 0, 8000, {})
    raises("channel map", stream.initialize, stream, 2, 8000, support.mono)
    raises("sample rate", stream.initialize, stream, 1, 0, support.mono)
    stream:initialize(2, 8000, { sf.SoundChannel.FrontLeft, sf.SoundChannel.FrontRight })
    stream:play()
    support.contains(await(takeError), "whole frames")
end)

test("a stream may close itself, and a playing one is kept", function()
    local methods = {}
    function methods:onGetData()
        local _ <close> = self.stream
        self.ran = true
        return chunk
    end
    methods.stream = playing(methods)
    await(function() return methods.ran end)
    local weak = setmetatable({}, { __mode = "v" })
    assert(not support.isCollected(function()
        weak[1] = playing({ onGetData = function() return chunk end })
        return weak[1]
    end))
    assert(support.isCollected(function()
        weak[1]:stop()
        return weak[1]
    end))
end)
