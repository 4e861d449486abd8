-- The rules of the game: a paddle, a ball and a wall of bricks. Nothing here draws, sounds or reads a device.
local rules = {
    width = 720,
    height = 480,
    top = 56,
    ballRadius = 7,
    rows = 6,
}

local columns, brickWidth, brickHeight, gap = 12, 54, 18, 4
local paddleSize = sf.Vector2f.new(96, 12)
local paddleSpeed, firstBallSpeed, lastBallSpeed = 620, 320, 560

---@alias Happening "wall"|"paddle"|"brick"|"miss"|"won"

---@class Brick
---@field bounds sf.FloatRect
---@field row integer

---@class Game
---@field phase "serving"|"playing"|"won"|"lost"
---@field score integer
---@field lives integer
---@field paddle sf.FloatRect
---@field ball sf.Vector2f
---@field velocity sf.Vector2f
---@field bricks Brick[]

---@return Game
function rules.newGame()
    local bricks = {}
    local left = (rules.width - columns * (brickWidth + gap) + gap) / 2
    for row = 1, rules.rows do
        for column = 0, columns - 1 do
            local x, y = left + column * (brickWidth + gap), rules.top + 12 + row * (brickHeight + gap)
            bricks[#bricks + 1] = { bounds = sf.FloatRect.new(x, y, brickWidth, brickHeight), row = row }
        end
    end
    return {
        phase = "serving",
        score = 0,
        lives = 3,
        paddle = sf.FloatRect.new({ (rules.width - paddleSize.x) / 2, rules.height - 36 }, paddleSize),
        ball = sf.Vector2f.new(),
        velocity = sf.Vector2f.new(),
        bricks = bricks,
    }
end

---@param game Game
function rules.serve(game)
    game.phase = "playing"
    game.velocity = sf.Vector2f.new(firstBallSpeed, sf.degrees(-65))
end

--- Turns the ball away from the side of `bounds` that it is least deep in.
---@param game Game
---@param bounds sf.FloatRect
---@param overlap sf.FloatRect
local function rebound(game, bounds, overlap)
    local axis = overlap.size.x < overlap.size.y and "x" or "y"
    local side = game.ball[axis] < bounds:getCenter()[axis] and -1 or 1
    game.velocity[axis] = side * math.abs(game.velocity[axis])
end

---@param game Game
---@param notify fun(what: Happening, brick?: Brick)
local function collide(game, notify)
    local ball, velocity, radius = game.ball, game.velocity, rules.ballRadius
    local box = sf.FloatRect.new(ball.x - radius, ball.y - radius, 2 * radius, 2 * radius)

    if (ball.x < radius and velocity.x < 0) or (ball.x > rules.width - radius and velocity.x > 0) then
        velocity.x = -velocity.x
        notify("wall")
    elseif ball.y < rules.top + radius and velocity.y < 0 then
        velocity.y = -velocity.y
        notify("wall")
    elseif velocity.y > 0 and box:findIntersection(game.paddle) then
        -- The further from the paddle's middle, the flatter the return.
        local offset = (ball.x - game.paddle:getCenter().x) / paddleSize.x
        game.velocity = sf.Vector2f.new(math.min(velocity:length() + 8, lastBallSpeed), sf.degrees(-90 + 110 * offset))
        notify("paddle")
    elseif ball.y > rules.height + radius then
        game.lives = game.lives - 1
        game.phase = game.lives > 0 and "serving" or "lost"
        notify("miss")
    end

    for index, brick in ipairs(game.bricks) do
        local overlap = box:findIntersection(brick.bounds)
        if overlap then
            rebound(game, brick.bounds, overlap)
            table.remove(game.bricks, index)
            game.score = game.score + 10 * (rules.rows + 1 - brick.row)
            notify("brick", brick)
            break
        end
    end
    if #game.bricks == 0 then
        game.phase = "won"
        notify("won")
    end
end

--- Advances the game by a time so short that the ball cannot pass through anything.
---@param game Game
---@param seconds number
---@param steering number # -1 for left, 1 for right
---@param notify fun(what: Happening, brick?: Brick)
function rules.step(game, seconds, steering, notify)
    local paddle = game.paddle.position
    paddle.x = math.max(0, math.min(paddle.x + steering * paddleSpeed * seconds, rules.width - paddleSize.x))
    if game.phase == "serving" then
        game.ball = paddle + sf.Vector2f.new(paddleSize.x / 2, -rules.ballRadius)
    elseif game.phase == "playing" then
        game.ball = game.ball + game.velocity * seconds
        collide(game, notify)
    end
end

return rules
