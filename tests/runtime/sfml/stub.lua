-- Walks the stub, whose path is the argument, against the live `sf` table, and the table against the stub.
local check = require("check")
local test, equal = check.test, check.equal

-- By dotted path: "function", "table", an integer, { alias = path } or { type = name }.
local declared = {}
local classes = {}
do
    local class, enum, valueType
    -- Without the hidden enums, which exist only for the language server.
    for text in check.readFile(arg[1]):gsub("\ndo\n.-\nend\n", "\n"):gmatch("(.-)\n") do
        local line = text:gsub("^(%-%-%-@class) %(partial%)", "%1"):gsub(", %-%-%-@type .*", ",")
        local name, bases = line:match("^%-%-%-@class ([%w_.]+):? ?(.*)")
        local field, fieldType = line:match("^%-%-%-@field ([%w_]+) (%S+)")
        local operator = line:match("^%-%-%-@operator (%a+)")
        local owner, method = line:match("^function ([%w_.]+)[.:]([%w_]+)%(")
        local path, value = line:match("^%s*([%w_.]+) = (.-),?$")
        valueType = line:match("^%-%-%-@type (%S+)") or valueType
        if name then
            class = { bases = bases, fields = {}, operators = {} }
            classes[name] = class
        elseif field then
            class.fields[field] = fieldType
        elseif operator then
            class.operators["__" .. operator] = true
        elseif owner then
            declared[owner .. "." .. method] = "function"
        elseif path and value:match("{}?$") then
            declared[path], enum = "table", path
        elseif path then
            local meaning = math.tointeger(tonumber(value)) or (value == "nil" and { type = valueType } or { alias = value })
            declared[line:match("^ ") and enum .. "." .. path or path] = meaning
        else
            assert(line == "" or line == "}" or line:match("^%s*%-%-%-"), line)
        end
    end
end

local function lookUp(path)
    local value = _G
    for name in path:gmatch("[^.]+") do
        value = value and value[name]
    end
    return value
end

local function isOfType(value, names)
    for name in names:gmatch("[^|]+") do
        local isEnum = declared[name] == "table" and not classes[name]
        if name == type(value) or (isEnum and "integer" or name) == math.type(value)
            or (name:match("%[%]$") and type(value) == "table")
            or (type(value) == "userdata" and debug.getmetatable(value).__name == name) then
            return true
        end
    end
    return false
end

local function inherits(class, name)
    for base in (classes[class] and classes[class].bases or ""):gmatch("[%w_.]+") do
        if type(lookUp(base .. "." .. name)) == "function" and declared[base .. "." .. name] or inherits(base, name) then
            return true
        end
    end
    return false
end

test("the stub is a definition file with exact types", function()
    local text = check.readFile(arg[1])
    equal(text:match("^[^\n]*"), "---@meta")
    assert(text:find("\nsf = sf or {}\n", 1, true) and load(text))
    for annotation in text:gmatch("\n%-%-%-@[^\n#]*") do
        -- The `self` of a method written in Lua is the script's own table, whose type only the script knows.
        assert(not annotation:gsub("fun%(self: any", ""):find("%f[%w_.]any%f[^%w_]"), annotation)
    end
end)

test("all that the stub declares exists", function()
    local wrong = {}
    for path, meaning in pairs(declared) do
        local value = lookUp(path)
        local fits = meaning == type(value) or meaning == value
        if type(meaning) == "table" then
            fits = meaning.type and isOfType(value, meaning.type)
                or meaning.alias and value ~= nil and rawequal(value, lookUp(meaning.alias))
        end
        wrong[#wrong + 1] = not fits and path or nil
    end
    equal(wrong, {})
    equal({ declared["sf.Keyboard.Key.B"], declared["sf.Sprite.setTexture"] }, { 1, "function" })
end)

test("all that exists is in the stub", function()
    local missing, seen = {}, 0
    local function walk(path, scope)
        for name, value in pairs(scope) do
            local inner = path .. "." .. name
            seen = seen + 1
            if declared[inner] == "table" then
                walk(inner, value)
            elseif name == "__copy" or name == "__deepcopy" then
                -- Every class has these for hosts. The stub declares them where scripts have `deepcopy` too.
                missing[#missing + 1] = declared[path .. ".deepcopy"] and not declared[inner] and inner or nil
            elseif not declared[inner] and not inherits(path, name) then
                missing[#missing + 1] = inner
            end
        end
    end
    walk("sf", sf)
    equal(missing, {})
    assert(seen > 2000, seen)
end)

test("fields and operators are as declared", function()
    local arithmetic = "__add __sub __mul __div __mod __unm __shl __shr __band __bor __bxor __bnot __len __concat"
    local wrong, made = {}, 0
    for path, class in pairs(classes) do
        local hasMembers = declared[path] and (next(class.fields) or next(class.operators))
        local ok, object = pcall(hasMembers and lookUp(path .. ".new"))
        if ok then
            made = made + 1
            for field, names in pairs(class.fields) do
                wrong[#wrong + 1] = not isOfType(object[field], names) and path .. "." .. field or nil
            end
            for operator in arithmetic:gmatch("%S+") do
                local exists = debug.getmetatable(object)[operator] and true
                wrong[#wrong + 1] = exists ~= class.operators[operator] and path .. "." .. operator or nil
            end
        end
    end
    equal(wrong, {})
    assert(made > 45, made)
end)

check.finish()
