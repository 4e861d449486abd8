-- A plugin for lua-language-server, which finds mistakes that the annotations of a stub cannot express. It changes no
-- script and no type: it adds findings to the server's own diagnostics, whose settings therefore apply.
--
-- It judges only values that come straight from a stub, NAME.d.lua, because the server may guess other types wrongly.
local await = require("await")
local guide = require("parser.guide")
local vm = require("vm")

---@alias LuaSF.plugin.Node table # A node of the server's syntax tree, or one of its types.
---@alias LuaSF.plugin.Check fun(node: LuaSF.plugin.Node): LuaSF.plugin.Node?, string? # Gives a place and its mistake.

---@param list LuaSF.plugin.Node[]?
---@param test fun(node: LuaSF.plugin.Node): any
---@return LuaSF.plugin.Node?, integer? position
local function find(list, test)
    for position, node in ipairs(list or {}) do
        if test(node) then return node, position end
    end
end

--- The expression that gave `node` its value, through parentheses and locals that are assigned only once.
---@param node LuaSF.plugin.Node
---@return LuaSF.plugin.Node
local function origin(node)
    local source = node.type == "paren" and node.exp
        or node.type == "select" and node.sindex == 1 and node.vararg
        or node.type == "getlocal" and not find(node.node.ref, guide.isAssign) and node.node.value
    return source and origin(source) or node
end

---@param node LuaSF.plugin.Node
---@return boolean
local function isOutsideStubs(node) return not guide.getUri(node):find("%.d%.lua$") end

--- The definitions of the function that `node` calls, or of the field that it reads, if stubs have them all.
---@param node LuaSF.plugin.Node
---@return LuaSF.plugin.Node[]?
local function stubDefinitions(node)
    local name = node.type == "call" and node.node or node.type == "getfield" and node
    local definitions = name and vm.getDefs(name) or {}
    return definitions[1] and not find(definitions, isOutsideStubs) and definitions or nil
end

--- The types that a stub or a string literal gives to `node`, without nil. Empty if the value comes from elsewhere.
---@param node LuaSF.plugin.Node
---@return LuaSF.plugin.Node[] # A class or an enum appears as its declaration, and an alias as what it stands for.
local function certainTypes(node)
    local source, types = origin(node), {}
    if source.type ~= "string" and not stubDefinitions(source) then return types end
    for object in vm.compileNode(source):eachObject() do
        if object.cate == "type" then
            local declaration = object:getSets(guide.getUri(source))[1] or object
            if object.name ~= "nil" and declaration.type ~= "doc.alias" then types[#types + 1] = declaration end
        elseif guide.isLiteral(object) then
            types[#types + 1] = object
        end
    end
    return types
end

---@param node LuaSF.plugin.Node
---@return string
local function typeName(node) return vm.getInfer(node):view(guide.getUri(node)) end

--- Whether `node` is a call whose first result the stub names `name`.
---@param node LuaSF.plugin.Node
---@param name string
---@return boolean
local function hasResultNamed(node, name)
    local function isNamed(doc) return doc.type == "doc.return" and (doc.returns[1].name or {})[1] == name end
    if node.type ~= "call" or not stubDefinitions(node) then return false end
    local overloads = vm.getExactMatchedFunctions(node.node, node.args)
    return overloads and not find(overloads, function(it) return not find(it.bindDocs, isNamed) end) or false
end

--- The declaration of the member that `access` names, in the class of that name or in its bases.
---@param class string
---@param access LuaSF.plugin.Node
---@return LuaSF.plugin.Node?
local function member(class, access)
    local owner, found = vm.getGlobal("type", class), nil
    if owner then
        vm.getClassFields(guide.getUri(access), owner, guide.getKeyName(access), function(it) found = found or it end)
    end
    return found
end

--- `window:getView():move(1, 1)`. A stub names such a result `copy`, and makes the methods that change an object
--- private in the class NAME.constant.
---@type LuaSF.plugin.Check
local function lostChange(call)
    local method, block = call.node, call.parent
    if method.type ~= "getmethod" or not guide.isBlockType(block) or block.filter == call then return end
    if not hasResultNamed(method.node, "copy") then return end
    local class = typeName(method.node)
    if (member(class .. ".constant", method) or {}).visible == "private" then
        return method.method, ("This changes a copy of the `%s`, which is then discarded."):format(class)
    end
end

--- `window:pollEvent():isClosed()`. A stub names a result `next` if nil is the normal end of a series of such results.
---@type LuaSF.plugin.Check
local function uncheckedEnd(access)
    if hasResultNamed(access.node, "next") and vm.compileNode(access.node):hasFalsy() then
        return access.node, "This is nil when there is no more. Put it in a local, and check that for nil."
    end
end

--- `window:getSize() - shape:getPosition()`, where no operator takes the two classes.
---@type LuaSF.plugin.Check
local function missingOperator(binary)
    local left, right, name = binary[1], binary[2], nil
    for event, symbol in pairs(vm.OP_BINARY_MAP) do
        if symbol == binary.op.type then name = event end
    end
    -- The server does not see inherited operators. A partial class is only a table form of its base.
    local function isUnsure(it)
        return it.type ~= "doc.class" or isOutsideStubs(it) or it.extends and not vm.docHasAttr(it, "partial")
    end
    local function isClass(operand)
        local types = certainTypes(operand)
        return types[1] and not find(types, isUnsure)
    end
    if not (name and right and isClass(left) and isClass(right)) then return end
    left, right = origin(left), origin(right)
    if not vm.runOperator(name, left, right) and not vm.runOperator(name, right, left) then
        return binary.op, ("No `%s` takes `%s` and `%s`."):format(binary.op.type, typeName(left), typeName(right))
    end
end

--- The quoted strings and the names of the enums that a value may have. Empty if it may be anything else.
---@param node LuaSF.plugin.Node
---@return string[]
local function possibleValues(node)
    local values = {}
    for _, it in ipairs(certainTypes(node)) do
        -- An enumerator is either a number in its enum's table, or has the hidden enum NAME.id.
        local home = it.parent and it.parent.type == "tablefield" and it.parent.parent.bindDocs
        local enum = find(home or { it }, function(doc) return doc.type == "doc.enum" end)
        local isString = it.type == "string" or it.type == "doc.type.string"
        if not enum and not isString then return {} end
        values[#values + 1] = enum and enum.enum[1]:gsub("%.id$", "") or ("%q"):format(it[1])
    end
    return values
end

--- `event:type() == "KeyPresed"`, or `key.code == sf.Keyboard.Scan.A`.
---@type LuaSF.plugin.Check
local function unrelatedComparison(binary)
    if binary.op.type ~= "==" and binary.op.type ~= "~=" or not binary[2] then return end
    if origin(binary[1]).type == "string" and origin(binary[2]).type == "string" then return end
    local left, right = possibleValues(binary[1]), possibleValues(binary[2])
    local function isShared(value) return find(right, function(other) return other == value end) end
    if left[1] and right[1] and not find(left, isShared) then
        if #left > #right then left, right = right, left end
        return binary.op, ("`%s` is unrelated to `%s`."):format(table.concat(left, "|"), table.concat(right, "|"))
    end
end

--- If `node` has the value of `VARIABLE:name()`, that use of the local variable.
---@param node LuaSF.plugin.Node
---@param name string
---@return LuaSF.plugin.Node?
local function receiver(node, name)
    local call = origin(node)
    local isCall = call.type == "call" and call.node.type == "getmethod" and guide.getKeyName(call.node) == name
    return isCall and call.node.node.type == "getlocal" and stubDefinitions(call) and call.node.node or nil
end

--- Which alternative a true `condition` proves for `use`, which is a use of a variant in a local. A stub lists the
--- results of a variant's `type` and `get` in the same order.
---@param condition LuaSF.plugin.Node
---@param use LuaSF.plugin.Node
---@return integer? position
local function provenAlternative(condition, use)
    local test = origin(condition)
    if test.type ~= "binary" or not test[2] then return end
    if test.op.type == "and" then return provenAlternative(test[1], use) or provenAlternative(test[2], use) end
    local tested = test.op.type == "==" and test[2].type == "string" and receiver(test[1], "type")
    if not tested or tested.node ~= use.node then return end
    local function mayChangeIt(other)
        local name = other.next and guide.getKeyName(other.next)
        return (other.start < tested.start) ~= (other.start < use.start) and name ~= "type" and name ~= "get"
    end
    if find(use.node.ref, mayChangeIt) then return end
    local _, position = find(certainTypes(test[1]), function(name) return name[1] == test[2][1] end)
    return position
end

--- `if event:type() == "KeyPressed" then print(event:get().position) end`.
---@type LuaSF.plugin.Check
local function otherPayload(access)
    local key = access.field or access.method
    local use, inner = key and receiver(access.node, "get"), access
    while use and inner.parent and inner.type ~= "function" do
        local outer = inner.parent
        local isConjunction = outer.type == "binary" and outer.op.type == "and"
        local condition = isConjunction and outer[1] or outer.type ~= "repeat" and outer.filter
        local position = condition and condition ~= inner and provenAlternative(condition, use)
        local payloads = position and certainTypes(access.node) or {}
        local class = #payloads > 1 and payloads[position] and payloads[position].class
        if class and not member(class[1], access) then
            return key, ("`%s` has no field `%s`."):format(class[1], key[1])
        end
        inner = outer
    end
end

--- For each of the server's diagnostics, the checks that it gains, by the type of node that they look at.
---@type table<string, table<string, LuaSF.plugin.Check[]>>
local additions = {
    ["discard-returns"] = { call = { lostChange } },
    ["need-check-nil"] = { getfield = { uncheckedEnd }, getmethod = { uncheckedEnd } },
    ["param-type-mismatch"] = { binary = { missingOperator, unrelatedComparison } },
    ["undefined-field"] = { getfield = { otherPayload }, getmethod = { otherPayload } },
}

---@param uri string
---@param checks table<string, LuaSF.plugin.Check[]>
---@param report fun(finding: table)
local function run(uri, checks, report)
    local state = require("files").getState(uri)
    for nodeType, list in pairs(state and checks or {}) do
        guide.eachSourceType(state.ast, nodeType, function(node)
            await.delay()
            for _, check in ipairs(list) do
                local place, message = check(node)
                if place then report({ start = place.start, finish = place.finish, message = message }) end
            end
        end)
    end
end

for name, checks in pairs(additions) do
    -- The server runs this file again whenever it reloads a workspace, so the original is kept apart.
    local module = "core.diagnostics." .. name
    local original = package.loaded[module .. ".original"] or require(module)
    package.loaded[module .. ".original"] = original
    package.loaded[module] = function(uri, report, ...)
        original(uri, report, ...)
        -- If another version of the server breaks a check, its log says so and its own diagnostics go on.
        xpcall(run, require("log").warn, uri, checks, report)
    end
end
