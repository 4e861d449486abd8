-- A Dear ImGui window with text, a slider, a checkbox and a text field. It needs no display: the script plays the
-- user, and counts the vertices that a renderer would draw.
local imgui = require "imgui"
local ImGui = imgui.ImGui

local context = ImGui.CreateContext()
local input = ImGui.GetIO()
input.DisplaySize = { 640, 480 }
input.IniFilename = nil
input.Fonts:Build()

local volume, muted, name = 0.25, false, "Ada"
--- The middle of each widget, where the user clicks.
---@type table<string, number[]>
local places = {}

---@param widget string
local function notePlace(widget)
    local low, high = ImGui.GetItemRectMin(), ImGui.GetItemRectMax()
    places[widget] = { (low.x + high.x) / 2, (low.y + high.y) / 2 }
end

local function frame()
    local _
    ImGui.NewFrame()
    ImGui.SetNextWindowSize({ 400, 200 })
    if ImGui.Begin("Settings") then
        -- What C++ writes through a pointer comes back after the result. Text is never read as a format.
        ImGui.Text("100% Lua")
        _, volume = ImGui.SliderFloat("##volume", volume, 0, 1)
        notePlace("volume")
        _, muted = ImGui.Checkbox("Muted", muted)
        notePlace("muted")
        _, name = ImGui.InputText("##name", name, 32)
        notePlace("name")
    end
    ImGui.End()
    ImGui.Render()
end

---@param widget string
local function click(widget)
    input.MousePos = places[widget]
    for _, isDown in ipairs { false, true, false } do
        input.MouseDown = { isDown, false, false, false, false }
        frame()
    end
end

frame()
click("volume")
click("muted")
click("name")
input:AddInputCharactersUTF8(" Lovelace")
frame()

assert(ImGui.GetDrawData().TotalVtxCount > 0)
print(("volume %.1f, muted %s, name %s"):format(volume, muted, name))
ImGui.DestroyContext(context)
