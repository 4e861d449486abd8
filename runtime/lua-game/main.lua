-- The arrow keys move the player. With FRAMES in the environment, the game ends after that many frames.
local game = require("LuaSF.game")

local window <close> = sf.RenderWindow.new(sf.VideoMode.new({ 800, 600 }), "Game")
window:setFramerateLimit(60)

-- A relative path starts at this folder.
local player = sf.Sprite.new(sf.Texture.new("assets/icon.png"))
player:setOrigin(player:getLocalBounds():getCenter())
player:setScale(0.25, 0.25)
player:setPosition(400, 300)

-- A player's copy of this folder may be read-only, so the game writes to its save folder.
local savePath = game.saveFolder() .. "/position.txt"
local saved = io.open(savePath)
if saved then
    local x, y = saved:read("n", "n")
    player:setPosition(x or 400, y or 300)
    saved:close()
end

local Key, speed = sf.Keyboard.Key, 240
local steps = { [Key.Left] = { -1, 0 }, [Key.Right] = { 1, 0 }, [Key.Up] = { 0, -1 }, [Key.Down] = { 0, 1 } }
local clock = sf.Clock.new()
local frames, lastFrame = 0, tonumber(os.getenv("FRAMES"))
while window:isOpen() and frames ~= lastFrame do
    for event in window:events() do
        if event:isClosed() then window:close() end
    end
    local distance = speed * clock:restart():asSeconds()
    for key, step in pairs(steps) do
        if sf.Keyboard.isKeyPressed(key) then player:move(step[1] * distance, step[2] * distance) end
    end

    window:clear()
    window:draw(player)
    window:display()
    frames = frames + 1
end

local position = player:getPosition()
assert(io.open(savePath, "w")):write(position.x, " ", position.y, "\n"):close()
print(("Drew %d frames"):format(frames))
