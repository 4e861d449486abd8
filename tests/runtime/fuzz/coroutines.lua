-- Leaves callbacks in every way that a coroutine can, and checks that the native calls above them have cleaned up.
local model = require("model")

local coroutines = { counts = { exits = 0, loans = 0, busy = 0 } }
local counts, random = coroutines.counts, math.random

-- The userdata that callbacks were given, and the arguments of the calls that ran them, since the last check.
local given, used = {}, {}

-- By class, methods that change their receiver and take one more argument.
local setters = {}
for _, entry in ipairs(model.functions) do
    local isMethod = #entry.parameters > 1 and entry.parameters[1].name == "self"
    if isMethod and entry.path:find("%.[sra][ed][tsd]") then
        setters[entry.owner] = setters[entry.owner] or {}
        table.insert(setters[entry.owner], model.find(entry.path))
    end
end

--- No function takes a coroutine, so each of these calls is refused, and says what is wrong with its receiver first.
local function isBusy(object)
    local found = false
    model.lineage(getmetatable(object), function(class)
        for _, setter in ipairs(setters[class] or {}) do
            found = found or select(2, pcall(setter, object, (coroutine.running()))):find("is in use by a call", 1, true)
        end
    end)
    return found
end

--- Records what a callback sees.
function coroutines.watch(callArguments, ...)
    for _, value in pairs(callArguments) do
        if type(value) == "userdata" and not used[value] then
            used[value] = true
            counts.busy = counts.busy + (counts.busy < 10 and isBusy(value) and 1 or 0)
        end
    end
    for _, value in pairs({ ... }) do
        given[value] = getmetatable(value) == "sf.RenderTarget" or nil
    end
end

--- Outside any call, no object is busy and no loan goes on.
function coroutines.checkAtRest()
    local objects, targets = used, given
    given, used = {}, {}
    for object in pairs(objects) do
        assert(not isBusy(object), getmetatable(object) .. " is still busy")
    end
    for target in pairs(targets) do
        counts.loans = counts.loans + 1
        assert(not pcall(sf.RenderTarget.getSize, target), "a render target is still lent")
    end
end

local exits = {
    coroutine.yield,
    coroutine.close,
    function() pcall(coroutine.close) end,
    function() error({}) end,
    function() string.gsub("x", "x", function() coroutine.close() end) end,
    function()
        local _ <close> = setmetatable({}, { __close = random(2) == 1 and error or function() coroutine.close() end })
        coroutine.close()
    end,
}

--- Tries to leave the running coroutine.
function coroutines.exit()
    counts.exits = counts.exits + (select(2, coroutine.running()) and 0 or 1)
    exits[random(#exits)]()
end

--- Runs `action` in a new coroutine, and returns whether it ended without an error, and the error.
function coroutines.run(action, ...)
    local thread = coroutine.create(action)
    local ok, message = coroutine.resume(thread, ...)
    coroutine.close(thread)
    return ok, message
end

return coroutines
