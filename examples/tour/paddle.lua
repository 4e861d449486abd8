-- A paddle game against the computer: luasf run examples/tour/paddle.lua
-- Up and Down move the left paddle. The title has the score.
local width, height, paddleSpeed = 800, 500, 320
local window <close> = sf.RenderWindow.new(sf.VideoMode.new({ width, height }), "Paddle")
window:setFramerateLimit(60)

local function newPaddle(x, color)
    local paddle = sf.RectangleShape.new({ 14, 90 })
    paddle:setOrigin(paddle:getGeometricCenter())
    paddle:setPosition(x, height / 2)
    paddle:setFillColor(color)
    return paddle
end

local player, computer = newPaddle(24, sf.Color.Cyan), newPaddle(width - 24, sf.Color.Magenta)
local ball = sf.CircleShape.new(9)
ball:setOrigin(9, 9)
local velocity, won, lost = sf.Vector2f.new(), 0, 0

local function serve()
    ball:setPosition(width / 2, height / 2)
    velocity = sf.Vector2f.new(380, sf.degrees(180 + math.random(20, 40) * (math.random(0, 1) * 2 - 1)))
    window:setTitle(("Paddle  %d : %d"):format(won, lost))
end

---@param paddle sf.RectangleShape
local function steer(paddle, distance)
    local x, y = paddle:getPositionXY()
    paddle:setPosition(x, math.max(45, math.min(height - 45, y + distance)))
end

--- The further from its middle the ball meets a paddle, the steeper it leaves.
---@param paddle sf.RectangleShape
local function bounce(paddle, direction)
    if not paddle:getGlobalBounds():findIntersection(ball:getGlobalBounds()) or velocity.x * direction > 0 then return end
    velocity = sf.Vector2f.new(velocity:length() * 1.05, sf.degrees(ball:getPosition().y - paddle:getPosition().y))
    velocity.x = velocity.x * direction
end

local Key, clock = sf.Keyboard.Key, sf.Clock.new()
serve()
while window:isOpen() do
    for event in window:events() do
        if event:isClosed() then window:close() end
    end

    local seconds = math.min(clock:restart():asSeconds(), 1 / 30)
    local reach = paddleSpeed * seconds
    if sf.Keyboard.isKeyPressed(Key.Up) then steer(player, -reach) end
    if sf.Keyboard.isKeyPressed(Key.Down) then steer(player, reach) end
    steer(computer, math.max(-reach, math.min(reach, ball:getPosition().y - computer:getPosition().y)))

    ball:move(velocity * seconds)
    local x, y = ball:getPositionXY()
    if y < 9 then velocity.y = math.abs(velocity.y) end
    if y > height - 9 then velocity.y = -math.abs(velocity.y) end
    bounce(player, 1)
    bounce(computer, -1)
    if x < 0 or x > width then
        if x < 0 then lost = lost + 1 else won = won + 1 end
        serve()
    end

    window:clear(16, 20, 32)
    for _, shape in ipairs({ player, computer, ball }) do window:draw(shape) end
    window:display()
end
