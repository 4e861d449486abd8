-- A coroutine that closes itself jumps straight to its resume, past whatever native call it is in.
local check = require("check")
local test, equal, raises = check.test, check.equal, check.raises
assert(sf.PlaybackDevice.setDeviceToNull())

local canvas, font = sf.RenderTexture.new({ 8, 8 }), sf.Font.new(arg[1])

--- Runs `body` in a coroutine, which must end as one that closes itself in plain Lua does.
local function closes(body)
    local released, wentOn = false, false
    local thread = coroutine.create(function()
        local _ <close> = setmetatable({}, { __close = function() released = true end })
        pcall(body)
        wentOn = true
    end)
    equal({ coroutine.resume(thread) }, { true })
    equal({ coroutine.status(thread), released, wentOn }, { "dead", true, false })
end

local function close() coroutine.close() end

test("in a drawable, it ends the loan and frees the target", function()
    local kept
    closes(function()
        canvas:draw(sf.LuaDrawable.new(function(target)
            kept = target
            close()
        end))
    end)
    raises("only lent", kept.clear, kept)
    assert(canvas:resize({ 8, 8 }))
end)

test("at any depth, it ends one coroutine and no more", function()
    local function nest(target, depth)
        target:draw(sf.LuaDrawable.new(function(inner) return depth == 0 and close() or nest(inner, depth - 1) end))
    end
    local finished = false
    local outer = sf.LuaDrawable.new(function(target)
        closes(function() nest(target, 5) end)
        finished = true
    end)
    coroutine.wrap(canvas.draw)(canvas, outer)
    assert(finished and canvas:resize({ 8, 8 }))
end)

test("in a codec's callback, an interface and a metamethod", function()
    local text = sf.Text.new(font, "ab")
    text:setGlyphPreProcessor(close)
    closes(function() text:getLocalBounds() end)
    text:setGlyphPreProcessor(function() return setmetatable({}, { __index = close }) end)
    closes(function() text:getLocalBounds() end)
    text:setGlyphPreProcessor(nil)
    closes(function() sf.Image.new(sf.LuaInputStream.new({ read = close, seek = close, tell = close, getSize = close })) end)
    closes(function() sf.LuaShape.new(setmetatable({}, { __index = close })) end)
end)

test("an error while it closes, and a yield, are raised from the call", function()
    local failing = sf.LuaDrawable.new(function()
        local _ <close> = setmetatable({}, { __close = function() error("while closing") end })
        close()
    end)
    raises("while closing", coroutine.wrap(canvas.draw), canvas, failing)
    raises("yield across", coroutine.wrap(canvas.draw), canvas, sf.LuaDrawable.new(coroutine.yield))
    raises("main thread", canvas.draw, canvas, sf.LuaDrawable.new(close))
    assert(canvas:resize({ 8, 8 }))
end)

test("effects still run afterwards", function()
    local blocks = 0
    local sound <close> = sf.Sound.new(sf.SoundBuffer.new({ 1, 2 }, 1, 8000, { sf.SoundChannel.Mono }))
    sound:setEffectProcessor(function(_, count)
        blocks = blocks + 1
        closes(function() sf.LuaShape.new(setmetatable({}, { __index = close })) end)
        return { inputFrameCount = count, outputFrameCount = count }
    end)
    sound:play()
    check.await("blocks", function() return blocks > 3 end)
end)

test("an error in a coroutine has the script's line", function()
    raises("coroutines.lua:", coroutine.wrap(function() sf.Image.new():getPixel({ 1, 1 }) end))
end)

test("a runaway drawable has a message", function()
    local direct, wrapped
    direct = sf.LuaDrawable.new(function(target) target:draw(direct) end)
    wrapped = sf.LuaDrawable.new(function(target) coroutine.wrap(target.draw)(target, wrapped) end)
    -- Which call is the one too many depends on the depth at the start.
    local function from(depth, drawable)
        if depth == 0 then
            return canvas:draw(drawable)
        end
        error(select(2, pcall(from, depth - 1, drawable)), 0)
    end
    for depth = 0, 5 do
        for _, drawable in ipairs({ direct, wrapped }) do
            raises("stack overflow", from, depth, drawable)
            raises("stack overflow", coroutine.wrap(from), depth, drawable)
        end
    end
end)

test("a coroutine that makes a callback is collected, and the callback goes on working", function()
    local draws, drawable = 0, nil
    local weak = setmetatable({}, { __mode = "v" })
    weak[1] = coroutine.create(function()
        drawable = sf.LuaDrawable.new(function() draws = draws + 1 end)
        coroutine.yield()
    end)
    assert(coroutine.resume(weak[1]))
    collectgarbage()
    canvas:draw(drawable)
    equal({ weak[1] == nil, draws }, { true, 1 })
end)

test("in a finalizer, it raises, and the collector goes on", function()
    local outcomes = {}
    local function finalize(action)
        setmetatable({}, { __gc = function() outcomes[#outcomes + 1] = select(2, pcall(action)) end })
        collectgarbage()
    end
    coroutine.wrap(finalize)(close)
    coroutine.wrap(finalize)(function() coroutine.close((coroutine.running())) end)
    coroutine.wrap(finalize)(function() canvas:draw(sf.LuaDrawable.new(close)) end)
    coroutine.wrap(canvas.draw)(canvas, sf.LuaDrawable.new(function() finalize(close) end))
    equal(#outcomes, 4)
    for _, message in ipairs(outcomes) do
        assert(message:find("a finalizer cannot close the running coroutine"), message)
    end
    finalize(function() return coroutine.resume(coroutine.create(close)) end)
    equal({ outcomes[5], collectgarbage("isrunning") }, { true, true })
    assert(canvas:resize({ 8, 8 }))
end)

check.finish()
