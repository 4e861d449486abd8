-- Arguments for the types of the stub: mostly plausible, and often extreme or stale.
local fixtures = require("fixtures")
local model = require("model")

local random = math.random

--- The fuzzer sets `construct(class)`, and `meddle(...)`, which is what every callback does.
local values = {}

local function pick(list)
    return list[random(#list)]
end
values.pick = pick

local poolSize = 5
local pools, everything, staleUses = {}, {}, setmetatable({}, { __mode = "k" })

-- Arithmetic makes sizes that are allowed but take gigabytes. The sizes that are refused come from `edges`.
local function isHugeSize(value)
    local ok, x, y = pcall(sf.Vector2u.unpack, value)
    return ok and math.max(x, y) > 512
end

--- Keeps an object for later calls, in place of an older one.
function values.remember(value)
    if type(value) == "table" then
        return values.remember(rawget(value, 1))
    elseif type(value) == "userdata" and not (getmetatable(value) == "sf.Vector2u" and isHugeSize(value)) then
        model.lineage(getmetatable(value), function(class)
            pools[class] = pools[class] or {}
            pools[class][math.min(#pools[class] + 1, random(poolSize))] = value
        end)
        everything[math.min(#everything + 1, random(200))] = value
    end
end

function values.forgetAll()
    pools, everything = {}, {}
end

function values.anyObject()
    return pick(everything)
end

--- Closes an object that later calls still get, for a while.
function values.close(object)
    local isCostly = tostring(getmetatable(object)):find("Window") and random(10) > 1
    if not isCostly and pcall(function() local _ <close> = object end) then
        staleUses[object] = 3
    end
end

local function object(class)
    local pool = pools[class]
    local found = pool and random(class:find("Window") and 400 or 25) > 1 and pick(pool)
    if found and staleUses[found] then
        staleUses[found] = staleUses[found] - 1
        found = staleUses[found] >= 0 and found
    end
    if found then
        return found
    end
    local maker = fixtures.makers[class]
    if maker and random(4) > 1 then
        local _, made, peer = pcall(maker)
        values.remember(peer)
        values.remember(made)
        return made
    end
    return values.construct(class) or pool and pick(pool)
end

local edges = { -1, 100, 255, 256, -(1 << 31), (1 << 31) - 1, 1 << 31, (1 << 32) - 1, 1 << 32, math.maxinteger, math.mininteger }
local floats = { 0, -0.0, 1, -1, 0.5, 1e-30, 1e10, -1e10, 3e38, 1e300, math.huge, -math.huge, 0 / 0, 2.0 ^ 63 }
local words = { "", "f", "i", "v", "v[1]", "n", "m", "t", "png", "int", "string", "wstring", "::1", "10.0.0.1" }
local texts = { "Hi\tthere\n\nyou", "é中😀", "عربي abc\r\n", "\255\192a\0b", "ﬁ\u{0E33}\u{2029}\u{202E}x", "\n", ("word "):rep(60) }

local function integer(name)
    -- A callback's count is taken at its word, so a huge one would only use up the memory.
    if random(8) == 1 and name ~= "returned" then
        return pick(edges)
    end
    return name == "sampleRate" and pick({ 1, 8000, 44100, 768000 }) or random(0, random(2) == 1 and 3 or 20)
end

local function text(name, path)
    if name:find("[Ff]ilename$") then
        return pick((path:find("save") or path:find("Output")) and fixtures.written or fixtures.read)
    elseif name:find("[Ss]hader$") then
        return pick({ fixtures.shader, "", "void main() { gl_Position = gl_Vertex; }", "{" })
    elseif name == "data" and random(2) == 1 and not path:find("Packet") then
        local bytes = pick(fixtures.bytes)
        return random(3) == 1 and bytes:sub(1, random(40, #bytes)) or bytes
    elseif name == "pixels" or name == "samples" or name == "numbers" or name == "returned" then
        return ("\200"):rep(pick({ 0, 3, 8, 48, 4096 }))
    end
    return pick(random(3) == 1 and texts or words)
end

local function callback(signature, path)
    local results = signature:match("^fun%b(): (.*)")
    local result
    return function(...)
        values.meddle(...)
        if result == nil or not values.repeatsResults then
            result = results and values.of(model.split(results, ",")[1], "returned", path)
        end
        return result
    end
end

local function record(fields, path)
    local made = {}
    for _, field in ipairs(fields) do
        if not (field.optional and random(2) == 1) then
            made[tonumber(field.name:match("^%[(%d+)%]$")) or field.name] = values.of(field.type, field.name, path)
        end
    end
    return made
end

local function sequence(element, name, path)
    local made = {}
    for index = 1, pick({ 0, 1, 2, 2, 3, 4, 8, 9, 16 }) do
        made[index] = element == "integer" and random(0, 255) or values.of(element, name, path)
    end
    return made
end

local unions = {}

--- A value for a parameter of the function at `path`.
function values.of(type, name, path)
    if type:find("^fun%(") then
        return callback(type, path)
    end
    unions[type] = unions[type] or model.split(type, "|")
    if #unions[type] > 1 then
        return values.of(random(2) == 1 and unions[type][1] or pick(unions[type]), name, path)
    elseif type == "integer" then
        return integer(name)
    elseif type == "number" then
        return random(6) == 1 and pick(floats) or random() * pick({ 1, 1, 30, -30 })
    elseif type == "boolean" then
        return random(2) == 1
    elseif type == "string" then
        return text(name, path)
    elseif model.enums[type] then
        return pick(model.enums[type])
    elseif model.aliases[type] then
        return values.of(model.aliases[type], name, path)
    elseif model.classes[type] then
        local isTable = type:find("%.fields$") or type:find("%.list$") or type:find("%.Table$")
        return isTable and record(model.classes[type].fields, path) or object(type)
    elseif type:find("%[%]$") then
        return sequence(type:sub(1, -3), name, path)
    elseif type:find("^%b()$") or type:find("%?$") then
        return values.of(type:match("^%((.*)%)$") or type:sub(1, -2), name, path)
    elseif type:find("^%b{}$") then
        local fields = {}
        for _, field in ipairs(model.split(type:sub(2, -2), ",")) do
            local key, held = field:match("(%w+): (.*)")
            fields[#fields + 1] = { name = key, type = held, optional = held:find("%?$") }
        end
        return record(fields, path)
    end
    assert(type == "nil" or type == "any" or type:find('^"'), "the fuzzer knows no type " .. type)
    return type:match('^"(.*)"$')
end

--- Arguments for a function of the model, and their count.
function values.argumentsFor(entry)
    local arguments, count = {}, 0
    for _, parameter in ipairs(entry.parameters) do
        if parameter.optional and random(3) == 1 then
            break
        end
        count = count + 1
        arguments[count] = values.of(parameter.type, parameter.name, entry.path)
    end
    return arguments, count
end

local wrongTypes = { "nil", "integer", "number", "boolean", "string", "integer[]", "string[]", "fun()" }

--- A value that is probably of the wrong type.
function values.wrong()
    if random(2) == 1 then
        return values.anyObject()
    end
    return values.of(pick(wrongTypes), "", "")
end

return values
