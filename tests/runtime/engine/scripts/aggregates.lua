local check = dofile((...):match("^(.*[/\\])") .. "check.lua")
local same, raises = check.same, check.raises

same(core.caption({ width = 1, title = "t" }), "t1")
same(core.caption({ 2, "u" }), "u2")
same(core.caption({}), "640")
same(core.Screen.new(3, "v", { 60 }).rates, { 60 })
raises("there is no field 'height'", core.caption, { height = 1 })
raises("title: expected string, got boolean", core.caption, { title = true })

local desk = core.Desk.new({ screens = { { title = ("long"):rep(9), rates = { 1, 2 } }, {} } })
same({ desk.screens[1].rates[2], desk.screens[2].width }, { 2, 640 })
raises("element 1: field 'rates'", core.Desk.new, { screens = { { rates = "fast" } } })

for _, name in ipairs({ "copy", "deepcopy", "__copy", "__deepcopy" }) do
    local twin = rawget(core.Desk, name)(desk)
    twin.screens[2] = { width = 1 }
    same({ twin.screens[1].rates[2], twin.screens[2].width, desk.screens[2].width }, { 2, 1, 640 })
end

local viewer = core.Viewer.new({ screen = core.Screen.new(4, "kept"), buttons = { false, true } })
collectgarbage()
collectgarbage()
same({ viewer.screen.title, viewer.buttons[2] }, { "kept", true })

-- A class with a pointer has only the copy functions for hosts. The copy points at the same screen, and keeps it alive.
local twin = rawget(core.Viewer, "__deepcopy")(viewer)
viewer.screen, viewer.buttons = nil, { false, false }
check.collect()
same({ twin.screen.title, twin.buttons[2] }, { "kept", true })
assert(core.Viewer.copy == nil and core.Viewer.deepcopy == nil)

-- An optional gives a copy, to which a write would be lost.
local wall = core.Wall.new()
wall.spare = { width = 5 }
raises("is read-only", function() wall.spare.width = 6 end)
same(wall.spare.width, 5)

-- Any call that may change a container may have removed an element, and given its index to another.
local screens = wall.screens
for _, change in ipairs({
    function() screens:removeFirst() screens:add({ width = 3 }) end,
    function() core.reverse(screens) end,
    function() wall:refill() end,
}) do
    wall:refill()
    local first, second = screens[0], screens[1]
    first:widen()
    screens[0] = second
    first = screens[0]
    assert(#screens == 2 and rawequal(screens[1], second))
    change()
    raises("copy it first", screens.add, screens, first)
    raises("copy it first", function() screens[0] = second end)
    local width = screens[1].width
    screens:add(screens[1])
    same(screens[2].width, width)
end

same(tostring(core.Inches.new(core.Feet.new(2))), "Inches(value = 24)")

-- A number is text only where no overload takes numbers.
same({ core.echoed(7), core.pick(7) }, { "7", "number" })
raises("not an integer", core.pick, 0.5)
