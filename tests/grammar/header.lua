-- Usage: lua header.lua SEED
--
-- Prints a random C++ header that is valid and defines all that it declares. Its namespace is random_headers::nSEED.

local seed = assert(math.tointeger(tonumber(arg[1])), "the seed must be an integer")
math.randomseed(seed)

local function chance(percent) return math.random(100) <= percent end
local function maybe(percent, text) return chance(percent) and text or "" end
local function pick(list) return list[math.random(#list)] end
local function words(text)
    local list = {}
    for word in text:gmatch("[^,]+") do list[#list + 1] = word:match("^%s*(.-)%s*$") end
    return list
end

local integers = words("int, unsigned, short, long, long long, unsigned long long, char, signed char, unsigned char")
local scalars = words([[bool, int, float, double, long double, wchar_t, char8_t, char16_t, char32_t, std::size_t,
    std::int8_t, std::uint64_t, std::ptrdiff_t, std::byte, std::nullptr_t, const char*, void*, const void*]])
local texts = words("std::string, std::string, std::string_view, std::wstring, std::u32string, std::chrono::milliseconds")
local keys = words("int, std::string, char, double")
-- Keywords of Lua, and names that generated code and LuaGlue use themselves.
local awkward = words([[end, repeat, nil, then, local, self, call, state, count, size, data, copy, begin, result, output0,
    Overload, Kind, Bound, Call, Unit, Field, detail, lua_glue, parameters, type, __index, value, length]])

local serial = 0
local function fresh(stem)
    serial = serial + 1
    return stem .. serial
end

--- A name that `scope` has not used yet.
local function nameIn(scope, stem)
    local name = chance(15) and pick(awkward)
    if not name or scope[name] then return fresh(stem) end
    scope[name] = true
    return name
end

-- Each type says what is certain of it: `isValue` that a function can take and return it, and `isPlain` that it can be
-- made from `{}` too. A class `isRunnable` if making it that way does not abort.
local declared, bases, templates = {}, {}, {}

local function plain(text) return { text = text, isValue = true, isPlain = true } end

local valueType, signatureOf

local function composite(depth)
    local function inner() return valueType(depth + 1).text end
    local function simple() return chance(50) and pick(keys) or valueType(depth + 1, true).text end
    return pick({
        function() return plain(("std::vector<%s>"):format(simple())) end,
        function() return plain(("std::%s<%s>"):format(pick({ "deque", "list" }), simple())) end,
        function() return plain(("std::optional<%s>"):format(inner())) end,
        function() return plain(("std::array<%s, %d>"):format(simple(), math.random(0, 3))) end,
        function() return plain(("std::pair<%s, %s>"):format(simple(), simple())) end,
        function() return plain(("std::tuple<%s, %s>"):format(simple(), simple())) end,
        function() return plain(("std::variant<%s, %s>"):format(simple(), simple())) end,
        function() return plain(("std::%smap<%s, %s>"):format(maybe(50, "unordered_"), pick(keys), simple())) end,
        function() return plain(("std::%sset<%s>"):format(maybe(50, "unordered_"), pick(keys))) end,
        function() return plain(("std::%s_ptr<%s %s>"):format(pick({ "unique", "shared", "weak" }), inner(), maybe(25, "const"))) end,
        function() return plain(("std::span<%s %s>"):format(inner(), maybe(60, "const"))) end,
        function() return plain(("std::function<%s>"):format(signatureOf(depth + 1))) end,
        function() return plain(("std::add_pointer_t<%s>"):format(signatureOf(depth + 1))) end,
        function() return plain(("%s %s*"):format(inner(), maybe(40, "const"))) end,
        function() return { text = ("std::reference_wrapper<%s>"):format(inner()), isValue = true } end,
        function() return plain(#templates > 0 and ("%s<%s>"):format(pick(templates), simple()) or "int") end,
    })()
end

function valueType(depth, mustBePlain)
    while true do
        local roll = math.random(100)
        local chosen = roll <= 35 and #declared > 0 and pick(declared)
            or roll <= 45 and plain(pick(integers))
            or roll <= 62 and plain(pick(scalars))
            or (roll <= 72 or depth >= 2) and plain(pick(texts))
            or composite(depth)
        if chosen.isValue and (chosen.isPlain or not mustBePlain) then return chosen end
    end
end

--- A type for a parameter or a result.
local function passedType(depth)
    if chance(50) then return valueType(depth) end
    local target = #declared > 0 and chance(50) and pick(declared) or valueType(depth)
    local form = pick({ " const&", " const&", "&", "&", "*", " const*", "&&", "**", "*&", " volatile*" })
    return { text = target.text .. form, isPlain = form:sub(-1) == "*" }
end

local function resultType(depth) return chance(30) and "void" or passedType(depth).text end

function signatureOf(depth)
    local parameters = {}
    for index = 1, math.random(0, 2) do parameters[index] = passedType(depth).text end
    return ("%s(%s)"):format(resultType(depth), table.concat(parameters, ", "))
end

--- `first` is the type of a leading parameter, which tells an overload from the others.
local function parameterList(first)
    local list, scope, hasDefaults = { first }, {}, chance(25)
    for _ = 1, math.random(0, 3) do list[#list + 1] = passedType(0) end
    for index = #list, 1, -1 do
        local parameter = list[index]
        hasDefaults = hasDefaults and parameter.isPlain and chance(80)
        list[index] = ("%s %s%s"):format(parameter.text, maybe(90, nameIn(scope, "p")), hasDefaults and " = {}" or "")
    end
    if chance(8) then
        table.insert(list, first and 2 or 1, (pick({ "const char* format%d", "float array%d[3]", "int (&row%d)[2]" })):format(serial))
        for index = 1, 2 do list[index] = list[index] and list[index]:gsub(" = {}", "") end
    end
    if chance(3) then list[#list + 1] = "..." end
    return table.concat(list, ", ")
end

local BODY = " { std::abort(); }"

--- The leading parameters of one to three overloads. C++ itself may find a call of them ambiguous.
local function overloadLeads()
    if chance(75) then return { false } end
    local leads = {}
    for _, text in ipairs({ "int", "const int&", "float", "std::string", "const char*", "bool", "long long", "char" }) do
        if chance(30) then leads[#leads + 1] = { text = text, isPlain = true } end
    end
    return #leads > 0 and leads or { false }
end

local function functions(put, scope, prefix, suffix)
    local name = nameIn(scope, pick({ "get", "set", "add", "create", "make" }))
    for _, lead in ipairs(overloadLeads()) do
        local head = ("%s(%s)%s%s"):format(name, parameterList(lead or nil), suffix, maybe(15, " noexcept"))
        local attribute = maybe(8, pick({ "[[nodiscard]] ", "[[deprecated]] ", "template <class T> ", "template <class T = int> " }))
        local result = resultType(0)
        head = chance(10) and ("auto %s -> %s"):format(head, result) or result .. " " .. head
        put(attribute .. prefix .. head .. (chance(4) and " = delete;" or BODY))
    end
end

local function enumeration(put, scope, path)
    local name, isScoped, values = fresh("Enum"), chance(50), {}
    local base = pick({ "", "", " : unsigned char", " : long long", " : unsigned long long" })
    for index = 1, math.random(0, 3) do
        local extreme = base:find("long") and (base:find("unsigned") and " = ~0ull" or " = -9223372036854775807 - 1")
        values[index] = nameIn(isScoped and values or scope, "value") .. (extreme or maybe(30, " = " .. math.random(99)))
    end
    put(("enum %s%s%s { %s };"):format(isScoped and "class " or "", name, base, table.concat(values, ", ")))
    return plain(path .. name)
end

local operators = {
    "bool operator==(const @&) const", "bool operator<(const @&) const", "std::strong_ordering operator<=>(const @&) const",
    "@& operator+=(#)", "# operator+(#) const", "# operator-() const", "# operator*(#)", "# operator[](#)",
    "# operator()(#, #) const", "explicit operator bool() const", "operator double() const", "@& operator++()",
    "@& operator<<(#)", "void operator&() const", "@* operator->()", "friend # operator/(#, const @&)",
    "friend std::ostream& operator<<(std::ostream&, const @&)", "static void* operator new(std::size_t)",
    "int const* begin() const { std::abort(); } int const* end() const",
    "int* begin() { std::abort(); } int* end() { std::abort(); } std::size_t size() const",
}

local class

local function field(put, scope, about)
    local name, type = nameIn(scope, "field"), valueType(0)
    local form = math.random(12)
    if form == 1 then
        put(("%s %s : %d;"):format(pick({ "int", "unsigned", "bool", "unsigned char" }), name, 1))
    elseif form == 2 then
        put(("%s %s[2]%s{};"):format(valueType(0, true).text, name, maybe(25, "[2]")))
    elseif form == 3 then
        put(("static inline %s %s %s{};"):format(valueType(0, true).text, maybe(40, "const"), name))
    elseif form == 4 then
        put(("union { int %s; float %s; };"):format(name, fresh("field")))
    else
        local text = type.text .. (form == 5 and " const" or form == 6 and "&" or "")
        local needsValue = form <= 6 or not type.isPlain
        put(("%s%s %s%s;"):format(form == 7 and "mutable " or "", text, name, needsValue and (" = never<%s>()"):format(text) or maybe(40, "{}")))
        about.isRunnable = about.isRunnable and not needsValue
    end
end

local function specialMembers(put, name, about)
    if chance(50) then
        if chance(60) then put(name .. "() = default;") end
        for _, lead in ipairs(overloadLeads()) do
            put(("%s%s(%s)%s"):format(maybe(40, "explicit "), name, parameterList(lead or { text = "short" }), BODY))
        end
        if chance(40) then
            put((pick({
                "@(const @&) = delete;", "explicit @(const @&) = default;", "@(@&&) = default;", "@(@&) = default;",
                "@& operator=(const @&) = delete;", "private: @(const @&) = default; public:",
            }):gsub("@", name)))
        end
        -- A constructor whose parameters all have defaults makes `{}` ambiguous.
        about.isRunnable = false
        about.canBeBase = false
    end
    if chance(35) then
        local isHidden = chance(25)
        put(("%s%s~%s() noexcept {}%s"):format(isHidden and "protected: " or "", maybe(60, "virtual "), name, isHidden and " public:" or ""))
        about.isValue = about.isValue and not isHidden
    end
end

function class(put, path, depth)
    local name, scope = fresh("Class"), {}
    local about = { text = path .. name, isValue = true, isRunnable = true, canBeBase = true, virtuals = {} }
    local chosen, list = {}, {}
    for _ = 1, #bases > 0 and pick({ 0, 0, 1, 1, 2 }) or 0 do
        local base = pick(bases)
        if not chosen[base] and not (base.overrides and #list > 0) then
            chosen[base], chosen[#chosen + 1] = true, base
            list[#list + 1] = pick({ "public ", "public ", "public ", "public virtual ", "private ", "protected " }) .. base.text
            about.isAbstract, about.overrides = about.isAbstract or base.isAbstract, about.overrides or base.overrides
            about.isRunnable = about.isRunnable and base.isRunnable
        end
    end
    local isFinal = chance(10)
    put(("%s %s%s%s%s {\npublic:"):format(pick({ "struct", "class" }), maybe(5, "alignas(64) "), name, isFinal and " final" or "",
        #list > 0 and " : " .. table.concat(list, ", ") or ""))
    declared[#declared + 1] = { text = about.text }

    for _, signature in ipairs(#chosen == 1 and chosen[1].virtuals or {}) do
        if chance(50) then
            put(signature .. pick({ " override", " final" }) .. BODY)
            about.overrides = true
        end
    end
    specialMembers(put, name, about)
    local used = {}
    for _ = 1, math.random(0, 6) do
        local roll = math.random(100)
        if roll <= 30 then
            field(put, scope, about)
        elseif roll <= 60 then
            functions(put, scope, "", pick({ "", "", " const", " const", " &", " &&", " const&" }))
        elseif roll <= 66 then
            functions(put, scope, "static ", "")
        elseif roll <= 80 then
            local signature = ("%s %s(%s)%s%s"):format(resultType(0), fresh("on"), parameterList(), maybe(40, " const"), maybe(15, " noexcept"))
            local isPure = chance(35)
            put(("%s virtual %s%s public:"):format(pick({ "", "", "protected:", "private:" }), signature, isPure and " = 0;" or BODY))
            about.isAbstract, about.virtuals[#about.virtuals + 1] = about.isAbstract or isPure, signature
        elseif roll <= 91 then
            local operator = pick(operators)
            if not used[operator] and not (operator:find("begin") and (scope.begin or scope["end"] or scope.size)) then
                used[operator] = true
                if operator:find("begin") then scope.begin, scope["end"], scope.size = true, true, true end
                put(operator:gsub("@", name):gsub("#", function() return passedType(1).text end) .. BODY)
            end
        elseif roll <= 95 then
            declared[#declared + 1] = enumeration(put, scope, about.text .. "::")
        elseif depth == 0 then
            -- Its default member initializers are not known until the outer class ends.
            class(put, about.text .. "::", 1).isPlain = false
        end
        if chance(8) then put(("private: int %s{}; public:"):format(fresh("hidden"))) end
    end
    put("};")

    about.isValue = about.isValue and not about.isAbstract
    about.isPlain = about.isValue and about.isRunnable
    declared[#declared + 1] = about
    if about.canBeBase and not isFinal and depth == 0 then bases[#bases + 1] = about end
    if depth == 0 and chance(6) then
        -- A function hides the class's name, as `stat` does in C.
        put(("namespace %s { struct stat { int size; }; inline int stat(struct stat*)%s }"):format(fresh("c"), BODY))
    end
    return about
end

--- Declares a type with a structure that the generator recognizes.
local function idiom(put, path)
    local name = fresh("Idiom")
    local form = pick({
        "template <class T> class @ { T* all{}; public: int size() const$ const T& operator[](int) const$ " ..
            "void push_back(const T&)$ void reserve(int)$ };",
        "class @ { using T = #; T all[3]{}; public: T& operator[](int)$ operator const T*() const$ };",
        "using @ = std::add_pointer_t<void(#)>; inline @ current@()$",
        "struct @ : std::pair<#, int> {};",
    })
    local element = (chance(50) and plain(pick(integers)) or valueType(1, true)).text
    put((form:gsub("[@#$]", { ["@"] = name, ["#"] = element, ["$"] = BODY })))
    declared[#declared + 1] = plain(path .. name .. (form:find("^template") and ("<%s>"):format(element) or ""))
end

local lines, scope, path = {}, {}, ("::random_headers::n%d::"):format(seed)
local function put(line) lines[#lines + 1] = line end

for _ = 1, math.random(4, 9) do
    local roll = math.random(100)
    if roll <= 8 then
        idiom(put, path)
    elseif roll <= 42 then
        class(put, path, 0)
    elseif roll <= 64 then
        functions(put, scope, "inline ", "")
    elseif roll <= 72 then
        declared[#declared + 1] = enumeration(put, scope, path)
    elseif roll <= 80 then
        local name, target = fresh("Alias"), valueType(0)
        put(chance(50) and ("using %s = %s;"):format(name, target.text) or ("typedef %s %s;"):format(target.text, name))
        declared[#declared + 1] = { text = path .. name, isValue = true, isPlain = target.isPlain }
    elseif roll <= 87 then
        local name = fresh("Box")
        put(("template <class T> struct %s { T item{}; T get() const { return item; } void set(const T& to) { item = to; } bool operator==(const %s& other) const { return item == other.item; } };"):format(name, name))
        if chance(40) then put(("template <class T> struct %s<T*> { T* pointer{}; int tag() const { return 1; } };"):format(name)) end
        templates[#templates + 1] = path .. name
        put(("using %s = %s<%s>;"):format(fresh("Boxed"), name, valueType(1, true).text))
    elseif roll <= 92 then
        local name = fresh("Opaque")
        put(("struct %s;"):format(name))
        declared[#declared + 1] = { text = path .. name }
    elseif roll <= 95 then
        local name = fresh("Union")
        put(("union %s { int whole; float real; const char* text; };"):format(name))
        declared[#declared + 1] = plain(path .. name)
    else
        put(("inline %s %s %s{};"):format(valueType(0, true).text, maybe(50, "const"), nameIn(scope, "global")))
    end
end

print(('#pragma once\n#include "Common.hpp"\nnamespace random_headers::n%d {\n%s\n}'):format(seed, table.concat(lines, "\n")))
