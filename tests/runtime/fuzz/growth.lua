-- Calls each function, field and element of the stub in a loop, and drops the results. Lua's heap, native memory,
-- descriptors and threads must level off, and garbage must not outrun the collector.
-- See run.sh, whose CALLS is the length of the first loop.
local stub, firstCalls, seed = arg[1], math.tointeger(arg[2]), math.tointeger(arg[3])

math.randomseed(seed)
assert(sf.PlaybackDevice.setDeviceToNull())
local model = require("model")
model.read(stub)
local confine = require("confine")
local values = require("values")
local meter = require("meter")

-- These take milliseconds, so their loops are shorter.
local slow = {
    "^sf.Context.new$", "^sf.Cursor%.", "^sf.RenderTexture.new$", "^sf.RenderTexture.resize$",
    "^sf.Shader.new$", "^sf.Shader.load", "%.waitEvent$", "%.setMouseCursorGrabbed$", "%.setupTls", "%.setDeviceToNull$",
    "^sf.sleep$", "%.saveTo", "%.openFrom", "%.loadFrom", "^sf.Music.new$", "^sf.Font.new$", "^sf.SoundBuffer.new$",
    "SoundFile.new$", "%.setFramerateLimit$", "%.display$",
}
local slowShare = 32

-- Each of these is looped over alone, with one window at a time: windows that exist together send each other events.
local makingWindows = { "Window%.new$", "Window%.create$", "WindowBase%.new$", "WindowBase%.create$" }

-- It is the job of these to add to their receiver, so each loop gets a new one.
local accumulating = {
    "^sf.Packet.write", "^sf.Packet.append$", "^sf.VertexArray.append$", "^sf.OutputSoundFile.write$", "^sf.SpriteBatch.add",
}

-- Xlib never frees one block that it allocates when SFML makes a window.
local xlibBytesPerWindow = 48

-- Twice what LuaGlue lets pile up before it collects.
local nativeLimit = 64 << 20

local function matches(path, patterns)
    for _, pattern in ipairs(patterns) do
        if path:find(pattern) then
            return true
        end
    end
end

local function get(object, key) return object[key] end
local function set(object, key, value) object[key] = value end

local owners, byOwner, makers = {}, {}, model.makers
local function add(entry)
    if not byOwner[entry.owner] then
        owners[#owners + 1], byOwner[entry.owner] = entry.owner, {}
    end
    table.insert(byOwner[entry.owner], entry)
end

for _, entry in ipairs(model.callable(confine.ruleFor)) do
    add(entry)
end
for _, owner in ipairs(table.move(owners, 1, #owners, 1, {})) do
    for _, field in ipairs(makers[owner] and model.classes[owner] and model.classes[owner].fields or {}) do
        local self, key = { name = "self", type = owner }, field.name == "[integer]" and 0 or field.name
        local function withKey(object, value) return object, key, value end
        local path = owner .. "." .. field.name
        add({ path = path, owner = owner, call = get, confine = withKey, parameters = { self } })
        add({ path = path .. " =", owner = owner, call = set, confine = withKey, parameters = { self, field } })
    end
end

local depth = 0

function values.meddle() end

-- A glyph pre-processor with a new outline each time would ask its font for ever more glyphs.
values.repeatsResults = true

function values.construct(class)
    if makers[class] and depth < 3 then
        depth = depth + 1
        local entry = values.pick(makers[class])
        local arguments, count = values.argumentsFor(entry)
        local ok, made = pcall(entry.call, entry.confine(table.unpack(arguments, 1, count)))
        depth = depth - 1
        values.remember(ok and made)
        return ok and made or nil
    end
end

--- Arguments with which the call succeeds, and true; or else the last that were tried, for the loop of an error.
local function findArguments(entry)
    local arguments
    for _ = 1, 12 do
        local made, count = values.argumentsFor(entry)
        arguments = table.pack(entry.confine(table.unpack(made, 1, count)))
        if pcall(entry.call, table.unpack(arguments, 1, arguments.n)) then
            return arguments, true
        end
    end
    return arguments, false
end

local function loop(case, calls)
    local entry, arguments = case.entry, case.arguments
    local receiver = arguments[1]
    if case.accumulates then
        values.forgetAll()
        receiver = values.of(entry.owner, "self", entry.path)
        values.forgetAll()
    end
    local isWindow = tostring(getmetatable(receiver)):find("Window") and receiver.pollEvent
    for _ = 1, calls do
        if arguments.n == 0 then
            pcall(entry.call)
        else
            pcall(entry.call, receiver, table.unpack(arguments, 2, arguments.n))
        end
        -- Events queue until they are taken.
        while isWindow and receiver:pollEvent() do end
        if case.makesWindows then
            collectgarbage()
            meter.discardEvents()
        end
    end
end

local measures = { "bytes of Lua's heap", "bytes of native memory", "descriptors", "threads" }

local function measure()
    -- The first collection runs finalizers, and the second frees their objects.
    collectgarbage()
    collectgarbage()
    local heap, bytes, descriptors, threads = collectgarbage("count") * 1024 // 1, meter.bytes(), meter.resources()
    return { heap, bytes - heap, descriptors, threads }
end

--- Nil if some loop adds nothing to what the loops before it left. Each is as long as all before it, so that a leak into
--- a container that doubles shows in every one. The least that an allocation takes is 8 bytes.
local function findGrowth(cases, stride)
    -- The test's own memory must be the same at each measurement, so the message is made last.
    local calls, before, grown, added = stride, { 0, 0, 0, 0 }, nil, nil
    for round = 0, 6 do
        calls = round > 1 and 2 * calls or calls
        local after
        -- Measuring collects, so as much garbage piles up in a long loop as in a short one.
        for _ = 1, calls // stride do
            after = nil
            for _, case in ipairs(cases) do
                loop(case, stride)
            end
            after = measure()
        end
        grown = nil
        for index in ipairs(measures) do
            local perCall = (index <= 2 and 4 or 0) + (index == 2 and cases[1].makesWindows and xlibBytesPerWindow or 0)
            if after[index] - before[index] > perCall * calls then
                grown, added = index, after[index] - before[index]
            end
        end
        if round > 0 and not grown then
            return nil
        end
        before = after
    end
    return ("%d calls added %d %s"):format(calls, added, measures[grown])
end

--- Nil if Lua's default collector keeps up with a loop. Garbage that outlasts one cycle, as all with a finalizer does,
--- counts as live when Lua times the next, so each cycle can end higher than the one before.
local function findPileUp(case)
    local level = measure()
    -- A cycle starts at `pause` percent of the live heap, and a little more is allocated before it ends.
    local heapLimit = level[1] * (collectgarbage("param", "pause") / 100 + 1)
    local watch, cycles, calls, heap = setmetatable({ {} }, { __mode = "v" }), 0, 0, level[1]
    while cycles < 3 do
        loop(case, 16)
        calls = calls + 16
        local before = heap
        heap = collectgarbage("count") * 1024 // 1
        local native = meter.bytes() - heap - level[2]
        if heap > heapLimit or native > nativeLimit then
            return ("%d calls piled up %d bytes of Lua's heap and %d of native memory"):format(calls, heap - level[1], native)
        elseif not watch[1] then
            watch[1], cycles = {}, cycles + 1
        elseif heap == before then
            break -- The loop makes no garbage.
        end
    end
    if os.getenv("FUZZ_TRACE") then
        print(("%s: %d cycles in %d calls"):format(case.entry.path, cycles, calls))
    end
end

local function caseOf(path, call) return { entry = { path = path, call = call }, arguments = { n = 0 } } end

-- The test must see each kind of growth.
do
    local kept, packet = {}, sf.Packet.new()
    assert(findGrowth({ caseOf("", function() kept[#kept + 1] = 1 end) }, 4):find("Lua's heap"))
    assert(findGrowth({ caseOf("", function() packet:writeDouble(1) end) }, firstCalls):find("native memory"))
    local finalized = { __gc = type }
    assert(findPileUp(caseOf("", function() setmetatable({}, finalized) end)))
    local before = measure()
    local file <close> = io.open("/dev/null")
    local stream <close> = sf.LuaSoundStream.new({ onGetData = get, onSeek = get })
    local after = measure()
    assert(file and stream and after[3] > before[3] and after[4] > before[4])
end

local failures, total, succeeded = {}, 0, 0

local function checkPileUp(case)
    local pileUp = findPileUp(case)
    failures[#failures + 1] = pileUp and ("%s: %s"):format(case.entry.path, pileUp)
end

local kindsOfGarbage = {}

--- Whether the case is the first of its class to give an object of some class. Bare values have no finalizer
--- and no entry in any table, so they cannot pile up.
local function isNewKindOfGarbage(case)
    local entry, arguments = case.entry, case.arguments
    if matches(entry.path, { "%.connect$", "%.sendRequest$" }) then
        return false -- Their results have constructors, whose loops open no connections.
    end
    local result = select(2, pcall(entry.call, table.unpack(arguments, 1, arguments.n)))
    local class = type(result) == "userdata" and getmetatable(result)
    local isBare = class and model.isValue(class) and not debug.getmetatable(result).__gc
    local kind = class and not isBare and entry.owner .. class
    local isNew = kind and not kindsOfGarbage[kind]
    kindsOfGarbage[kind or false] = true
    return isNew
end

--- Loops over the functions of one class together, since a measurement costs more than a loop.
local function check(entries, calls)
    local cases = {}
    for index, entry in ipairs(entries) do
        local arguments, works = findArguments(entry)
        cases[index] = {
            entry = entry,
            arguments = arguments,
            accumulates = matches(entry.path, accumulating),
            makesWindows = matches(entry.path, makingWindows),
        }
        total, succeeded = total + 1, succeeded + (works and 1 or 0)
    end
    values.forgetAll()
    for _, case in ipairs(calls == firstCalls and cases or {}) do
        if isNewKindOfGarbage(case) then
            checkPileUp(case)
        end
    end
    local growth = #cases > 0 and findGrowth(cases, calls)
    if not growth then
        return
    end
    failures[#failures + 1] = ("the functions of %s: %s"):format(entries[1].owner, growth)
    for _, case in ipairs(cases) do
        growth = findGrowth({ case }, calls)
        failures[#failures + 1] = growth and ("  %s: %s"):format(case.entry.path, growth)
    end
end

-- Keeps OpenGL running, which takes long to start.
local _ <close> = sf.Texture.new()
do
    local _ <close> = sf.Context.new()
    meter.findDisplay()
end

for _, entry in ipairs(model.functions) do
    if matches(entry.path, makingWindows) then
        check({ entry }, firstCalls // slowShare)
    end
end

for _, owner in ipairs(owners) do
    local quickOnes, slowOnes = {}, {}
    for _, entry in ipairs(byOwner[owner]) do
        if not matches(entry.path, makingWindows) then
            table.insert(matches(entry.path, slow) and slowOnes or quickOnes, entry)
        end
    end
    local start = os.clock()
    check(quickOnes, firstCalls)
    check(slowOnes, firstCalls // slowShare)
    if os.getenv("FUZZ_TRACE") then
        print(("%s: %.2f s"):format(owner, os.clock() - start))
        io.stdout:flush()
    end
end

-- The stub does not say which calls lend an object, or give another one for each index.
do
    local canvas, drawable = sf.RenderTexture.new({ 1, 1 }), sf.LuaDrawable.new(function() end)
    local vertices, index = sf.VertexArray.new(sf.PrimitiveType.Points, 1 << 16), 0
    local function nextVertex()
        index = (index + 1) & 0xffff
        return vertices[index].position
    end
    -- If no OpenGL context is active, the canvas's first draw makes one, which is not garbage.
    canvas:draw(drawable)
    checkPileUp(caseOf("a loan", function() canvas:draw(drawable) end))
    checkPileUp(caseOf("an element", nextVertex))
end

print(("%d loops, of which %d had arguments that work"):format(total, succeeded))
assert(#failures == 0, "these keep growing:\n" .. table.concat(failures, "\n"))
assert(succeeded > 0.85 * total, "too few functions were reached")
