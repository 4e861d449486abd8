-- Seeded calls of the classes that own things, with arguments from a pool of earlier results. Any may raise; none may
-- crash, and the host checks that nothing leaks.
math.randomseed(tonumber(os.getenv("FUZZ_SEED")) or 1)

local fields = { "members", "stats", "watched", "onMeet", "name", "colour", "health", "first", "line" }
local functions = { core.dressed, core.namesAfter }
local methods = {}
for _, class in ipairs { "Skin", "Entity", "Boss", "Party", "Level", "Camera", "Creature", "LuaBrain",
    "Space", "Body", "Hinge", "Contact", "Squad", "Soldier", "Script", "Line", "Bookmark" } do
    functions[#functions + 1] = core[class].new
    local names = {}
    for name in pairs(core[class]) do names[#names + 1] = name ~= "new" and name or nil end
    table.sort(names)
    methods["core." .. class] = names
end

local pool, depth, successes = { "text" }, 0, 0
local step

local function any(list) return list[math.random(math.max(#list, 1))] end

local function meddle()
    if depth < 2 then
        depth = depth + 1
        step()
        depth = depth - 1
    end
    return any { 1, { x = 1, y = 1, z = 1 } }
end

local function argument()
    local kind = math.random(10)
    if kind == 1 then return { any(pool), any(pool) } end
    return ({ [2] = meddle, [3] = "a text that is too long for a small string", [4] = 1 })[kind] or any(pool)
end

local function act()
    local target, kind = any(pool), math.random(20)
    if kind == 1 then
        local _ <close> = target
    elseif kind == 2 then
        collectgarbage(math.random(20) == 1 and "collect" or "step")
    elseif kind == 3 then
        setmetatable({}, { __gc = meddle })
    elseif kind == 4 then
        target[any(fields)] = argument()
    elseif kind == 5 then
        return target[any(fields)]
    elseif kind == 6 then
        return target(argument(), argument())
    elseif kind == 7 then
        return any { core.Entity, core.Boss, core.Skin }.new("a name that is too long for a small string")
    elseif kind <= 10 then
        return any(functions)(table.unpack({ argument(), argument() }, 1, math.random(0, 2)))
    else
        -- It tries until an argument fits.
        local method = target[any(methods[getmetatable(target)])]
        for _ = 1, 6 do
            local succeeded, result = pcall(method, target, argument())
            if succeeded then return result end
        end
        return method(target)
    end
end

function step()
    local succeeded, result = pcall(act)
    if not succeeded then return end
    successes = successes + 1
    if type(result) == "table" then result = result[1] or select(2, next(result)) end
    if type(result) == "userdata" or type(result) == "function" then
        pool[math.min(#pool + 1, math.random(12))] = result
    end
end

for _ = 1, 20000 do step() end
assert(successes > 1000, "too few calls went through")
