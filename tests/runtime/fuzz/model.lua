-- The API, as the generated stub describes it.
local model = { classes = {}, aliases = {}, enums = {}, functions = {}, constants = {}, operators = {}, makers = {} }

--- The live value at a dotted path.
function model.find(path)
    local value = _G
    for name in path:gmatch("[^.:]+") do
        value = value[name]
    end
    return value
end

--- The parts of `text` between the `separator`s that are outside brackets.
function model.split(text, separator)
    local parts, depth, start = {}, 0, 1
    for position, letter in text:gmatch("()([(){}" .. separator .. "])") do
        if letter ~= separator then
            depth = depth + (letter:find("[({]") and 1 or -1)
        elseif depth == 0 then
            parts[#parts + 1] = text:sub(start, position - 1)
            start = position + 1
        end
    end
    parts[#parts + 1] = text:sub(start)
    return parts
end

local function slot(text)
    local name, optional, type = text:gsub(" # .*", ""):match("^(%S-)(%??) (.*)")
    return { name = name, optional = optional == "?", type = type }
end

function model.read(stub)
    local class, constant
    local parameters, results = {}, {}
    for line in io.lines(stub) do
        local tag, rest = line:match("^%-%-%-@(%a+) (.*)")
        if tag == "class" then
            local name, bases = rest:gsub("^%(partial%) ", ""):match("^([^:]+):? ?(.*)")
            class = { name = name, bases = bases ~= "" and model.split(bases:gsub(" ", ""), ",") or {}, fields = {} }
            model.classes[name] = class
        elseif tag == "field" and not rest:find("^private ") then
            table.insert(class.fields, slot(rest))
        elseif tag == "operator" then
            local name, operand = rest:match("^(%a+)(%b())")
            table.insert(model.operators, { class = class.name, name = name or "unm", operand = operand })
        elseif tag == "alias" then
            local alias = slot(rest)
            model.aliases[alias.name] = alias.type
        elseif tag == "enum" then
            model.enums[rest] = {}
        elseif tag == "param" then
            table.insert(parameters, slot(rest))
        elseif tag == "return" then
            table.insert(results, rest:match("^[%w_.]*"))
        elseif tag == "type" then
            constant = true
        elseif constant and line:find("^sf") then
            table.insert(model.constants, line:match("^%S+"))
            constant = false
        elseif line:find("^function ") then
            local owner, separator, name = line:match("^function (%S+)([.:])([%w_]+)%(")
            if separator == ":" then
                table.insert(parameters, 1, { name = "self", type = owner })
            end
            local path = owner .. "." .. name
            table.insert(model.functions, { path = path, owner = owner, parameters = parameters, results = results })
            parameters, results = {}, {}
        end
    end
    for name, values in pairs(model.enums) do
        for _, value in pairs(model.find(name)) do
            values[#values + 1] = value
        end
        table.sort(values)
    end
end

--- Calls `visit` with a class's name and those of all its bases.
function model.lineage(name, visit)
    visit(name)
    for _, base in ipairs(model.classes[name] and model.classes[name].bases or {}) do
        model.lineage(base, visit)
    end
end

--- Gives each function its `call`, and its `confine` rule from `ruleFor`. Returns the functions that have such a rule,
--- and fills `model.makers` with those of them that give each class, or a class derived from it.
function model.callable(ruleFor)
    local entries = {}
    for _, entry in ipairs(model.functions) do
        entry.confine, entry.call = ruleFor(entry), model.find(entry.path)
        if entry.confine then
            entries[#entries + 1] = entry
            model.lineage(entry.results[1] or "", function(class)
                model.makers[class] = model.makers[class] or {}
                table.insert(model.makers[class], entry)
            end)
        end
    end
    return entries
end

function model.isValue(class) return model.classes[class] ~= nil and model.find(class).deepcopy ~= nil end

return model
