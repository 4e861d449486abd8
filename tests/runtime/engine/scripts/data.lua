local check = dofile((...):match("^(.*[/\\])") .. "check.lua")
local same, raises = check.same, check.raises

local store = core.Store.new()
for field, value in pairs {
    counts = { [core.Element.Water] = 2 },
    sorted = { 1, 2, 3 },
    tags = { "only" },
    log = { "b", "a" },
    flags = { true, false },
    grid = { { 1, 2 }, { 3, 4 } },
} do
    store[field] = value
    same(store[field], value)
end
same(store:firstRow(), { 1, 2 })

store.routes = { north = { { 4, { column = 5 } } } }
same(store.routes.north[1][2].column, 5)
raises("at key 'north': element 1: element 1: expected integer", function() store.routes = { north = { { "x" } } } end)
raises("a key: 1 is not a value of core.Element", function() store.counts = { 1 } end)

store.record = { 1, nil, core.Cell.new() }
same(store.record[2], nil)
raises("expected 3 elements, got 4", function() store.record = { 1, "", {}, 4 } end)

for index, value in ipairs { true, 1.5, 2, "text" } do
    store.setting = value
    same({ store:settingIndex(), store.setting }, { index, value })
end
store.setting = { row = 8 }
same((store.setting + store.setting).row, 16)
store.setting = nil
same(store:settingIndex(), 0)
raises("one of the variant's types", function() store.setting = print end)

local raw = core.Raw.new()
same(raw.name, "raw")
for field, value in pairs { weights = { 1.0, 2.5, 3.0 }, matrix = { { 1, 2 }, { 3, 4 } }, name = "seven77", level = 7 } do
    raw[field] = value
    same(raw[field], value)
end
raw.corners = { {}, { row = 2 } }
same(raw.corners[2].row, 2)
raises("shorter than 8 bytes", function() raw.name = "eight888" end)
raises("expected 3 elements", function() raw.weights = { 1 } end)

-- A write to an element of a field reaches C++, or raises.
local weights = raw.weights
raw.weights[1], raw.matrix[2][1], raw.corners[1] = 0.5, 9, { row = 4 }
weights[2] = 7
same({ raw.weights, raw.matrix, raw.corners[1].row, weights[2] }, { { 0.5, 7.0, 3.0 }, { { 1, 2 }, { 9, 4 } }, 4, 7.0 })
raises("expected 3 elements", function() raw.weights[4] = 1 end)
raises("read-only", function() raw.corners[1].row = 1 end)
raises("cannot be replaced", function() store.sorted[1] = 5 end)
table.insert(store.log, "c")
table.sort(store.log)
store.counts[core.Element.Fire], store.routes.north[1][1] = 1, 6
same({ table.concat(store.log), store.counts[core.Element.Fire], store.routes.north[1][1] }, { "abc", 1, 6 })
store.grid = { raw.matrix[2], store.grid[1] }
same({ store.grid, core.sum(store.sorted), #store.log }, { { { 9, 4 }, { 1, 2 } }, 6, 3 })

-- A write that is computed from an outdated copy would undo the change that the copy lacks.
for _, change in ipairs {
    function() table.insert(store.log, "d") end,
    function() table.remove(store.log) end,
    function() store.log[2] = "z" end,
} do
    local log = store.log
    change()
    local changed = table.concat(store.log)
    raises("'log' has changed since this copy of it was read", table.insert, log, 1, "e")
    same(table.concat(store.log), changed)
end
local corners, counts = raw.corners, store.counts
corners[1], corners[2] = corners[2], corners[1]
same({ raw.corners[1].row, raw.corners[2].row }, { 2, 4 })
raw.corners[1], store.counts[core.Element.Fire] = { row = 5 }, 2
raises("'corners' has changed", function() corners[1], corners[2] = corners[2], corners[1] end)
raises("'counts' has changed", function() counts[core.Element.Fire] = counts[core.Element.Fire] + 1 end)
raw.weights = { 0 / 0, 1, 2 }
weights = raw.weights
weights[2] = weights[3]
same(raw.weights[2], 2.0)

same(core.sum { 1, 2, 3 }, 6)
same(core.doubleAll { 1, 2 }, { 2, 4 })
same(core.dot({ 1, 2 }, { 3, 4 }), 11.0)
raises("expected 2 elements", core.dot, { 1, 2 }, { 3 })
same(core.countTo(2), { 1, 2 })
same({ core.kindOf { 1 }, core.kindOf { a = 1 } }, { "list", "map" })

local label = core.Label.new(("a"):rep(100))
label:setSuffix(("b"):rep(100))
check.collect()
same(label:text(), ("a"):rep(100) .. ("b"):rep(100))
raises("expected core.Label", core.copyOf, "a conversion would point into this string")
same(core.copyOf(core.Label.new { 1 }):text(), "some")

-- An unsigned 64-bit value keeps its bits, but a size is never negative.
local asset = core.Asset.new()
same(asset.id, -255)
asset.id = asset.id - 1
same(core.idsOf(asset, { -1 }), { -1, -256 })
same(core.idsOf({ id = -2 }, {}), { -2 })
same(core.total { 1, 2 }, 3)
raises("out of range", core.total, { 1, -2 })
raises("out of range", core.idsOf, { parts = -1 }, {})
raises("out of range", function() asset.byteCount = -1 end)
