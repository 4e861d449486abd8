-- Bricks, a small game: luasf run examples/game [--autoplay] [--font FILE] [--screenshot FILE]
-- The environment variable FRAMES makes it stop by itself.
local App = require("app")
local saves = require("saves")

local systemFonts = {
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
    "/usr/share/fonts/TTF/DejaVuSans.ttf",
    "/usr/share/fonts/truetype/liberation/LiberationSans-Regular.ttf",
    "/System/Library/Fonts/Supplemental/Arial.ttf",
    (os.getenv("WINDIR") or "C:/Windows") .. "/Fonts/arial.ttf",
}

---@return string?
local function findFont()
    for _, path in ipairs(systemFonts) do
        local file <close> = io.open(path, "rb")
        if file then
            return path
        end
    end
    print("Found no font, so there is no text. Install DejaVu Sans, or name one with --font FILE.")
end

local fontPath, screenshotPath, player
local words = { ... }
while #words > 0 do
    local word = table.remove(words, 1)
    if word == "--font" and #words > 0 then
        fontPath = table.remove(words, 1)
    elseif word == "--screenshot" and #words > 0 then
        screenshotPath = table.remove(words, 1)
    elseif word == "--autoplay" then
        player = require("autopilot")
    else
        error("usage: main.lua [--autoplay] [--font FILE] [--screenshot FILE]", 0)
    end
end

fontPath = fontPath or findFont()
local app = App.new(fontPath and sf.Font.new(fontPath), saves.readBest())
app.window:setIcon(sf.Image.new(require("LuaSF.game").folder() .. "/icon.png"))
app.player = player
local clock = sf.Clock.new()
local frames, lastFrame = 0, tonumber(os.getenv("FRAMES"))
while app.window:isOpen() and frames ~= lastFrame do
    -- A long pause, such as while the window is dragged, is not played out.
    app:frame(math.min(clock:restart():asSeconds(), 0.1))
    frames = frames + 1
end
saves.writeBest(app.best)
if screenshotPath then
    assert(app:screenshot():saveToFile(saves.path(screenshotPath)))
end
print("Score " .. app.game.score)
