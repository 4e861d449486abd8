-- Usage: luasf-run generate.lua MODEL STUB OUTPUT
--
-- Writes a case of harness/Sweep.hpp for each function of the stub whose arguments all have fixtures. MODEL is the
-- fuzzer's reader of the stub.
local modelFile, stubFile, outputFile = ...
local model = dofile(modelFile)
local fixtures = require("fixtures")

model.read(stubFile)

---@type string[]
local definitions = {}
---@type table<string, string>
local makers = {}

--- The name of a C++ function that evaluates `expression`.
---@param expression string
---@return string
local function makerOf(expression)
    if not makers[expression] then
        makers[expression] = "make" .. #definitions
        table.insert(definitions, ("auto %s(std::size_t size) { return %s; }"):format(makers[expression], expression))
    end
    return makers[expression]
end

---@param parameter { name: string, type: string }
---@return SweepFixture?
local function fixtureFor(parameter)
    local type = parameter.type:gsub("%.like", "")
    local values = model.enums[type]
    if values then
        -- Lua shifts the values of some enums, so both languages go by the name.
        for name, value in pairs(model.find(type)) do
            if value == values[1] then
                return { lua = type .. "." .. name, cpp = fixtures.cppName(type) .. "::" .. name }
            end
        end
    end
    return fixtures.of[parameter.name .. ": " .. type] or fixtures.of[fixtures.standIns[type] or type]
end

---@param entry table A function of the model.
---@return boolean
local function isSwept(entry)
    for _, pattern in ipairs(fixtures.leftOut) do
        if entry.path:find(pattern) then return false end
    end
    for _, parameter in ipairs(entry.parameters) do
        local isEncoded = parameter.name == "data" and entry.owner ~= "sf.Packet"
        if isEncoded or parameter.name:find("[Ff]ilename") then return false end
    end
    return fixtures.namespaces[entry.owner] or fixtures.of[fixtures.standIns[entry.owner] or entry.owner] ~= nil
end

--- The call in C++. `Owner` is a template parameter, so that a function which only Lua has is no error.
---@param entry table
---@param name string
---@param passed string[]
---@return string
local function cppCall(entry, name, passed)
    if entry.parameters[1] and entry.parameters[1].name == "self" then
        return ("%s.%s(%s)"):format(passed[1], name, table.concat(passed, ", ", 2))
    elseif (entry.owner == "sf" or entry.owner == "sf.Listener") and not name:find("XYZ$") then
        return ("%s::%s(%s)"):format(fixtures.cppName(entry.owner), name, table.concat(passed, ", "))
    end
    return (name == "new" and "Owner(%s)" or "Owner::" .. name .. "(%s)"):format(table.concat(passed, ", "))
end

--- The case of a function with its required arguments, or nil.
---@param entry table
---@return string?
local function caseOf(entry)
    local name = entry.path:match("[%w_]+$")
    local types, variables, values, passed, cppTypes, erased, declared = {}, {}, {}, {}, {}, {}, {}
    for index, parameter in ipairs(entry.parameters) do
        if parameter.optional then break end
        local fixture, variable = fixtureFor(parameter), "a" .. index
        if not fixture then return nil end
        local maker = makerOf(fixture.cpp)
        local shown = parameter.type:gsub("%.like", ""):gsub("sf%.", ""):gsub("|", "/")
        types[index] = parameter.name == "self" and "self" or shown
        variables[index], values[index], declared[index] = variable, fixture.lua, "auto& " .. variable
        passed[index] = (fixture.passed or "@"):gsub("@", variable)
        cppTypes[index], erased[index] = ("decltype(%s(0))"):format(maker), ("erased<%s>"):format(maker)
    end

    local call = types[1] == "self" and ("a1:%s(%s)"):format(name, table.concat(variables, ", ", 2))
        or ("call(%s)"):format(table.concat(variables, ", "))
    local script = ("local size = ... local %s = %s return function(times) for _ = 1, times do %s end end"):format(
        table.concat({ "call", table.unpack(variables) }, ", "),
        table.concat({ entry.path, table.unpack(values) }, ", "),
        call
    )
    local expression = cppCall(entry, name, passed)
    local owner = fixtures.namespaces[entry.owner] and "void" or fixtures.cppName(entry.owner)
    local lambda = ("[]<class Owner = %s>(%s) -> decltype(%s) { return %s; }"):format(
        owner, table.concat(declared, ", "), expression, expression)
    return ('    {"%s(%s)", %s, R"lua(%s)lua",\n     loopOf<%s>(%s), {%s}},'):format(
        entry.path, table.concat(types, ", "), table.concat(values):find("size") ~= nil, script,
        table.concat(cppTypes, ", "), lambda, table.concat(erased, ", "))
end

local cases = {}
for _, entry in ipairs(model.functions) do
    cases[#cases + 1] = isSwept(entry) and caseOf(entry) or nil
end

local output <close> = assert(io.open(outputFile, "w"))
for _, module in ipairs({ "Audio", "Graphics", "Network" }) do
    output:write(("#include <SFML/%s.hpp>\n"):format(module))
end
output:write('#include "Sweep.hpp"\n\nnamespace bench::sweep {\nnamespace {\n', fixtures.cppPrelude)
output:write(table.concat(definitions, "\n"), "\nconstexpr Case all[] = {\n", table.concat(cases, "\n"), "\n};\n}\n")
output:write(('const char* const prelude = R"lua(%s)lua";\n'):format(fixtures.prelude))
output:write("const char* const fontFile = BENCH_FONT;\nconst std::span<const Case> cases = all;\n")
output:write(("const std::size_t functionCount = %d;\n}\n"):format(#model.functions))
