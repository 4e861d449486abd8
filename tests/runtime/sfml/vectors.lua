-- Every instance of the vector, rectangle and matrix templates.
local check = require("check")
local test, equal, near, raises = check.test, check.equal, check.near, check.raises

local components = {
    f = { 1.5, 2.0, -3.0, 4.0 },
    i = { 1, 2, -3, 4 },
    u = { 1, 2, 3, 4 },
    b = { true, false, true, false },
}
local texts = { f = { "1.5", "2", "-3", "4" }, i = components.i, u = components.u, b = { 1, 0, 1, 0 } }
local zeros = { f = 0.0, i = 0, u = 0, b = false }

local function map(list, change)
    local result = {}
    for index, value in ipairs(list) do
        result[index] = change(value)
    end
    return result
end

for digit, kind in ("2f 2i 2u 2b 3f 3i 3u 3b 4f 4i 4b"):gmatch("(%d)(%a)") do
    local name, size = "Vector" .. digit .. kind, tonumber(digit)
    local class, values = sf[name], { table.unpack(components[kind], 1, size) }
    local function make() return class.new(table.unpack(values)) end

    test(name .. " holds its components", function()
        local vector = make()
        equal({ vector:unpack() }, values)
        equal({ vector.x, vector.y, vector.z, vector.w }, values)
        equal({ class.new():unpack() }, map(values, function() return zeros[kind] end))
        equal({ class.new(values):unpack() }, values)
        equal(tostring(vector), ("%s(%s)"):format(name, table.concat(texts[kind], ", ", 1, size)))
        local copy = vector:copy()
        copy.x = vector.y
        equal({ vector.x, copy.x }, { values[1], values[2] })
    end)

    if size < 4 then
        test(name .. " compares", function()
            assert(make() == make() and make() ~= class.new() and make() ~= sf.Color.Red and make() ~= 1)
        end)
    end

    if size < 4 and kind ~= "b" then
        test(name .. " calculates", function()
            local vector, doubled = make(), map(values, function(value) return value * 2 end)
            for _, result in ipairs({ vector + vector, vector + values, vector * 2, 2 * vector, vector * 3 - vector }) do
                equal({ result:unpack() }, doubled)
            end
            equal(vector * 4 / 2, vector * 2)
            equal(-vector + vector, class.new())
            equal({ vector:componentWiseMul(vector):unpack() }, map(values, function(value) return value * value end))
            equal(vector:componentWiseMul(vector):componentWiseDiv(vector), vector)
            equal(vector:dot(vector), vector:lengthSquared())
            equal(class.length ~= nil, kind == "f")
            if kind ~= "f" then
                raises("1.5 is not an integer", function() return vector * 1.5 end)
            end
        end)
    else
        test(name .. " has no arithmetic", function()
            raises("arithmetic", function() return make() + make() end)
            equal(class.dot, nil)
        end)
    end
end

test("geometry", function()
    local vector = sf.Vector2f.new(3, 4)
    equal(vector:length(), 5.0)
    near({ vector:normalized():unpack() }, { 0.6, 0.8 })
    near({ vector:rotatedBy(sf.degrees(90)):unpack() }, { vector:perpendicular():unpack() })
    near({ vector:projectedOnto({ 2, 0 }):unpack() }, { 3, 0 })
    near(vector:angleTo({ -4, 3 }):asDegrees(), 90)
    near(sf.Vector2f.new(2, sf.degrees(30)):angle():asDegrees(), 30)
    equal(vector:cross({ 1, 0 }), -4.0)
    equal(sf.Vector3i.new(1, 0, 0):cross({ 0, 1, 0 }), sf.Vector3i.new(0, 0, 1))
    equal(sf.Vector2i.new(7, -7) / 2, sf.Vector2i.new(3, -3))
    raises("expected integer, got sf.Angle", sf.Vector2i.new, 2, sf.degrees(30))
end)

test("a colour as a vector", function()
    near({ sf.Vector4f.new(sf.Color.new(255, 51, 0, 102)):unpack() }, { 1, 0.2, 0, 0.4 })
    equal({ sf.Vector4i.new(sf.Color.new(255, 51, 0, 102)):unpack() }, { 255, 51, 0, 102 })
end)

for _, name in ipairs({ "IntRect", "FloatRect" }) do
    test(name, function()
        local class = sf[name]
        local rect = class.new(1, 2, 10, 20)
        equal(rect, class.new({ 1, 2 }, { 10, 20 }))
        equal(tostring(rect), name .. "(1, 2, 10, 20)")
        near({ rect:getCenterXY() }, { 6, 12 })
        assert(rect:contains({ 1, 2 }) and not rect:contains({ 11, 2 }))
        equal(rect:findIntersection({ { 6, 0 }, { 100, 5 } }), class.new(6, 2, 5, 3))
        equal(rect:findIntersection(class.new(50, 50, 1, 1)), nil)
        assert(sf.IntRect.new() ~= sf.FloatRect.new())
    end)
end

local translations = {
    Mat3 = { 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 5.0, 6.0, 1.0 },
    Mat4 = { 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 5.0, 6.0, 0.0, 1.0 },
}
for name, numbers in pairs(translations) do
    test(name, function()
        local class, transform = sf[name], sf.Transform.new():translate({ 5, 6 })
        equal(class.new(transform).array, numbers)
        equal(class.new(numbers).array, numbers)
        equal(tostring(class.new(numbers)), ("%s(%s)"):format(name, table.concat(map(numbers, math.tointeger), ", ")))
        raises(name, class.new, { 1, 2, 3 })
        raises(name, class.new, { 0, table.unpack(numbers) })

        local matrix = class.new(sf.Transform.Identity)
        matrix.array[1] = 9
        equal(matrix.array[1], 9.0)
        class.copyMatrix(transform, matrix)
        equal(matrix.array, numbers)
        local negated = map(numbers, function(number) return -number end)
        matrix.array = negated
        equal(matrix:copy().array, negated)
    end)
end

test("a transform's matrix", function()
    local transform = sf.Transform.new():translate({ 5, 6 })
    equal(transform:getMatrix(), translations.Mat4)
    equal(transform:getMatrixAsString(), string.pack(("f"):rep(16), table.unpack(translations.Mat4)))
end)

check.finish()
