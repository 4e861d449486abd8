-- Calls the widgets of examples/imgui with seeded, mostly wrong arguments. Each call must return or raise.
-- The order of frames and windows stays right, and so do the ranges, because Dear ImGui asserts those itself.
local imgui = require "imgui"
local ImGui = imgui.ImGui
math.randomseed(1)

local context = ImGui.CreateContext()
local input = ImGui.GetIO()
input.DisplaySize, input.IniFilename = { 640, 480 }, nil
input.Fonts:Build()

local values = {
    "a", "%s%s%s%n", "a\0b", "\xff\xfe", ("long"):rep(999), 0, 1, -1, 5, 4000, 0.5, math.maxinteger, math.mininteger,
    true, false, {}, { 1, 2 }, print, context, input, io.stdout,
}
local function any() return values[math.random(#values + 1)] end
local function mostly(value) if math.random(3) == 1 then return any() else return value end end

local widgets = {
    function() return ImGui.Text(any()) end,
    function() return ImGui.TextUnformatted(any()) end,
    function() return ImGui.SliderFloat(mostly("slider"), any(), 0, 1) end,
    function() return ImGui.Checkbox(mostly("box"), any()) end,
    function() return ImGui.InputText(mostly("field"), any(), mostly(16)) end,
    function() return input:AddInputCharactersUTF8(any()) end,
}
local returned, raised = 0, 0
for _ = 1, 400 do
    input.MousePos = { math.random(60, 200), math.random(80, 200) }
    input.MouseDown = { math.random(2) == 1, false, false, false, false }
    ImGui.NewFrame()
    ImGui.SetNextWindowSize({ 400, 400 })
    ImGui.Begin("Fuzz", math.random(2) == 1 or nil)
    for position = 1, 20 do
        ImGui.PushID(position)
        if pcall(widgets[math.random(#widgets)]) then returned = returned + 1 else raised = raised + 1 end
        ImGui.PopID()
    end
    ImGui.End()
    ImGui.Render()
end
ImGui.DestroyContext(context)
assert(returned > 1000 and raised > 1000, ("%d calls returned and %d raised"):format(returned, raised))
