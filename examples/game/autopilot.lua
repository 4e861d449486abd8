-- Plays the game through the same key events that a person makes.
local Key = sf.Keyboard.Key

---@param app App
---@param key sf.Keyboard.Key
---@param isDown boolean
local function send(app, key, isDown)
    local payload = isDown and sf.Event_KeyPressed.new() or sf.Event_KeyReleased.new()
    payload.code = key
    app:handle(sf.Event.new(payload))
end

---@param app App
return function(app)
    local game = app.game
    if game.phase == "serving" and game.ball.y > 0 then
        send(app, Key.Space, true)
    end
    -- It meets the ball off centre, to send it towards some brick.
    local target = game.bricks[game.score * 7 % math.max(#game.bricks, 1) + 1]
    local aim = target and (target.bounds:getCenter() - game.paddle:getCenter()):angle():asDegrees() + 90 or 0
    local goal = game.ball.x - math.max(-0.4, math.min(aim / 110, 0.4)) * game.paddle.size.x
    local distance = goal - game.paddle:getCenter().x
    send(app, Key.Left, distance < -3)
    send(app, Key.Right, distance > 3)
end
