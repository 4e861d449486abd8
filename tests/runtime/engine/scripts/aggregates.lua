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
    assert(core.Viewer[name] == nil)
end

local viewer = core.Viewer.new({ screen = core.Screen.new(4, "kept"), buttons = { false, true } })
collectgarbage()
collectgarbage()
same({ viewer.screen.title, viewer.buttons[2] }, { "kept", true })

same(tostring(core.Inches.new(core.Feet.new(2))), "Inches(value = 24)")

-- A number is text only where no overload takes numbers.
same({ core.echoed(7), core.pick(7) }, { "7", "number" })
raises("not an integer", core.pick, 0.5)
