-- The arrow keys move the player. With FRAMES in the environment, the game ends after that many frames.
local window <close> = sf.RenderWindow.new(sf.VideoMode.new({ 800, 600 }), "Game")
window:setFramerateLimit(60)

local player = game.Player.new({ 400, 300 })
player:setFillColor(sf.Color.Yellow)

--- Returns -1 while the key `less` is held, 1 while `more` is, and 0 for both or neither.
---@param less sf.Keyboard.Key
---@param more sf.Keyboard.Key
---@return integer
local function axis(less, more)
    return (sf.Keyboard.isKeyPressed(more) and 1 or 0) - (sf.Keyboard.isKeyPressed(less) and 1 or 0)
end

local Key = sf.Keyboard.Key
local clock = sf.Clock.new()
local frames, lastFrame = 0, tonumber(os.getenv("FRAMES"))
while window:isOpen() and frames ~= lastFrame do
    for event in window:events() do
        if event:isClosed() then window:close() end
    end
    player:walk({ axis(Key.Left, Key.Right), axis(Key.Up, Key.Down) }, clock:restart())

    window:clear()
    window:draw(player)
    window:display()
    frames = frames + 1
end
print(("Drew %d frames"):format(frames))
