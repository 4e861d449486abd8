-- Makes random calls to everything in the stub. It passes if the process survives them, so it is run under sanitizers.
-- See run.sh.
local stub, wanted, seed = arg[1], math.tointeger(arg[2]), math.tointeger(arg[3])
local isTracing = os.getenv("FUZZ_TRACE")

math.randomseed(seed)
assert(sf.PlaybackDevice.setDeviceToNull())
local model = require("model")
model.read(stub)
local confine = require("confine")
local values = require("values")
local finalizers = require("finalizers")
local coroutines = require("coroutines")

local random, pick = math.random, values.pick

-- One in so many of these calls is made, since each takes milliseconds.
local slow = {
    ["Window%a*%.new$"] = 30,
    ["Window%a*%.create$"] = 30,
    ["^sf.Context.new$"] = 10,
    ["^sf.Shader.new$"] = 4,
    ["^sf.Shader.load"] = 4,
    ["%.waitEvent$"] = 10,
    ["%.setMouseCursorGrabbed$"] = 40,
    ["%.setupTlsClient$"] = 100,
    ["%.setDeviceToNull$"] = 10,
    ["^sf.Keyboard%."] = 3,
}

local entries, makers = {}, model.makers
for _, entry in ipairs(model.callable(confine.ruleFor)) do
    entry.rarity = 1
    for pattern, rarity in pairs(slow) do
        entry.rarity = entry.path:find(pattern) and rarity or entry.rarity
    end
    -- Objects have more states than values, and drawing meets the most of them.
    local isCentral = entry.path:find("%.draw$") or entry.path:find("%.play$")
    for _ = 1, isCentral and 24 or model.isValue(entry.owner) and 1 or 3 do
        entries[#entries + 1] = entry
    end
end

local calls, failures, depth, succeeded = 0, 0, 0, {}

local function finish(label, ok, ...)
    if ok then
        succeeded[label] = true
        for index = 1, select("#", ...) do
            values.remember((select(index, ...)))
        end
        return ...
    end
    failures = failures + 1
    if isTracing then
        print("  " .. tostring(...):match("[^\n]*"))
    end
end

local function attempt(label, action, ...)
    calls = calls + 1
    if isTracing then
        local shown = table.pack(...)
        for index = 1, shown.n do
            shown[index] = select(2, pcall(tostring, shown[index])):sub(1, 50):gsub("%c", "?")
        end
        print(("%d %s(%s)"):format(calls, label, table.concat(shown, ", ")))
        io.stdout:flush()
    end
    if finalizers.haveBegun and random(2) == 1 then
        local arguments = { ... }
        local function disturb() values.disturb(arguments) end
        return finish(label, finalizers.interrupt(random(3), disturb, action, ...))
    end
    return finish(label, pcall(action, ...))
end

-- The arguments of the innermost call that has not returned.
local running = {}

local function call(entry, receiver, argument)
    local arguments, count = values.argumentsFor(entry)
    if random(12) == 1 then
        local index = random(count + 1)
        arguments[index], count = values.wrong(), math.max(count, index)
    end
    arguments[1], arguments[2] = receiver or arguments[1], argument or arguments[2]
    local outer = running
    local _ <close> = setmetatable({}, { __close = function() running = outer end })
    running = arguments
    return attempt(entry.path, entry.call, entry.confine(table.unpack(arguments, 1, count)))
end

local function nested(action, ...)
    if depth < 3 then
        depth = depth + 1
        local _ <close> = setmetatable({}, { __close = function() depth = depth - 1 end })
        return action(...)
    end
end

function values.construct(class)
    local entry = makers[class] and pick(makers[class])
    return entry and random(entry.rarity) == 1 and nested(call, entry) or nil
end

local operations = { eq = "a == b", lt = "a < b", le = "a <= b", unm = "-a", scale = "b * a", text = "tostring(a)" }
for name, symbol in pairs({ add = "+", sub = "-", mul = "*", div = "/", mod = "%", shl = "<<", shr = ">>" }) do
    operations[name] = "a " .. symbol .. " b"
end
for name, expression in pairs(operations) do
    operations[name] = assert(load("local a, b = ... return " .. expression))
end

local function operate()
    local operator = pick(model.operators)
    local name = random(5) == 1 and pick({ "eq", "lt", "le", "scale", "text" }) or operator.name
    local operand = operator.operand and random(8) > 1 and values.of(operator.operand, "", "") or values.wrong()
    attempt(name, operations[name], values.of(operator.class, "", ""), operand)
end

local withFields = {}
for name, class in pairs(model.classes) do
    if #class.fields > 0 and makers[name] then
        withFields[#withFields + 1] = name
    end
end
table.sort(withFields)

local function get(object, key) return object[key] end
local function set(object, key, value) object[key] = value end

local function access()
    local class = model.classes[random(4) == 1 and pick({ "sf.VertexArray", "sf.RenderStates" }) or pick(withFields)]
    local field, object = pick(class.fields), values.of(class.name, "", "")
    local key = field.name == "[integer]" and values.of("integer", "", "") or field.name
    if random(2) == 1 then
        attempt("get", get, object, key)
    else
        attempt("set", set, object, key, random(8) == 1 and values.wrong() or values.of(field.type, field.name, ""))
    end
end

local function step()
    local roll = random(1000)
    if roll <= 2 then
        collectgarbage()
    elseif roll <= 10 then
        collectgarbage("step")
    elseif roll <= 30 then
        values.close(values.anyObject())
    elseif roll <= 40 then
        values.remember(model.find(pick(model.constants)))
    elseif roll <= 120 then
        operate()
    elseif roll <= 220 then
        access()
    else
        local entry = pick(entries)
        if random(entry.rarity) == 1 then
            call(entry)
        end
    end
end

-- The methods of each class, for turning on the objects that a running call uses.
local methods = {}
for _, entry in ipairs(entries) do
    if entry.parameters[1] and entry.parameters[1].name == "self" and entry.rarity == 1 then
        methods[entry.owner] = methods[entry.owner] or {}
        table.insert(methods[entry.owner], entry)
    end
end
local inUse = { "sf.Text", "sf.Font", "sf.RenderTarget", "sf.RenderTexture", "sf.Shape", "sf.SocketSelector", "sf.Sound" }

local callingBack, draw = {}, nil
for _, entry in ipairs(entries) do
    if entry.path:find("^sf.LuaShape") or entry.path:find("FromStream$") or entry.path:find("^sf.Text.get%a+Bounds$") then
        callingBack[#callingBack + 1] = entry
    elseif entry.path == "sf.RenderTarget.draw" and entry.parameters[2].name == "drawable" then
        draw = entry
    end
end

--- Makes a call that is likely to run a callback at once.
local function callBack()
    if random(2) == 1 then
        return call(pick(callingBack))
    end
    return call(draw, nil, sf.LuaDrawable.new(values.meddle))
end

local turns = { callbacks = 0, finalizers = 0 }

--- Closes an object that a running call was given, or calls one of its methods.
local function turnOnArgument(arguments, from)
    local object = arguments[random(2)]
    if type(object) ~= "userdata" then
        return
    end
    turns[from] = turns[from] + 1
    local classes = {}
    model.lineage(getmetatable(object), function(class) classes[#classes + 1] = methods[class] end)
    if #classes == 0 or random(3) == 1 then
        values.close(object)
        collectgarbage("step")
    else
        call(pick(pick(classes)), object)
    end
end

function values.disturb(arguments) nested(turnOnArgument, arguments, "finalizers") end

function values.meddle(...)
    values.remember((select(random(3), ...)))
    coroutines.watch(running, ...)
    local roll = random(40)
    if roll == 1 then
        error("a callback gives up")
    elseif roll == 2 then
        nested(function() values.close(values.of(pick(inUse), "", "")) end)
        collectgarbage()
    elseif roll <= 8 then
        nested(call, pick(methods[pick(inUse)]))
    elseif roll <= 12 then
        nested(step)
    elseif roll <= 20 then
        nested(turnOnArgument, running, "callbacks")
    elseif roll <= 24 then
        coroutines.exit()
    elseif roll <= 28 then
        coroutines.run(nested, callBack)
    elseif roll <= 32 then
        nested(callBack)
    end
end

values.remember(sf.Vector2f.new())
while calls < wanted do
    if calls > wanted / 2 and not finalizers.haveBegun then
        finalizers.begin()
    end
    local roll = random(20)
    if roll == 1 then
        assert(coroutines.run(callBack))
    elseif roll <= 5 then
        assert(coroutines.run(step))
    else
        step()
    end
    coroutines.checkAtRest()
end

-- A fuzzer whose calls all bounce off the first check would pass whatever the bindings did.
local reached, total, seen = 0, 0, {}
for _, entry in ipairs(entries) do
    if not seen[entry.path] then
        seen[entry.path], total, reached = true, total + 1, reached + (succeeded[entry.path] and 1 or 0)
        if isTracing and not succeeded[entry.path] then
            print("never succeeded: " .. entry.path)
        end
    end
end
print(("seed %d: %d calls, %d refused; %d of %d functions succeeded"):format(seed, calls, failures, reached, total))
print(("callbacks turned on their call's arguments %d times, finalizers %d"):format(turns.callbacks, turns.finalizers))
local counts = coroutines.counts
print(("callbacks left their coroutine %d times; %d loans were seen to end"):format(counts.exits, counts.loans))
assert(wanted < 20000 or math.min(counts.exits, counts.loans, counts.busy) >= 10, "too few callbacks ran in coroutines")
assert(wanted < 20000 or turns.callbacks > 0, "too few callbacks ran")
assert(wanted < 20000 or turns.finalizers > 100, "too few finalizers ran")
assert(wanted < 20000 or reached > 0.85 * total, "too few functions were reached")
