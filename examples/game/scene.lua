-- Draws a game, with one shape of each kind that is moved to wherever it is needed.
local rules = require("rules")

local background = sf.Color.new(18, 20, 34)
local rowColors = {
    sf.Color.new(240, 90, 110), sf.Color.new(246, 146, 80), sf.Color.new(248, 208, 92),
    sf.Color.new(112, 210, 130), sf.Color.new(84, 178, 232), sf.Color.new(150, 128, 240),
}
local messages = {
    serving = "Space serves  ·  ← → move",
    won = "You cleared the wall!  Space starts again",
    lost = "Game over.  Space starts again",
}
local sparkSeconds, trailLength = 0.6, 12

---@class Spark
---@field position sf.Vector2f
---@field velocity sf.Vector2f
---@field color sf.Color
---@field age number

---@class Scene
---@field text? sf.Text
---@field box sf.RectangleShape
---@field disc sf.CircleShape
---@field sparks Spark[]
---@field trail sf.Vector2f[]
local Scene = {}
Scene.__index = Scene

---@param font? sf.Font
---@return Scene
function Scene.new(font)
    local disc = sf.CircleShape.new(rules.ballRadius)
    disc:setOrigin(rules.ballRadius, rules.ballRadius)
    local text = font and sf.Text.new(font, "", 22)
    return setmetatable({ text = text, box = sf.RectangleShape.new(), disc = disc, sparks = {}, trail = {} }, Scene)
end

---@param brick Brick
function Scene:shatter(brick)
    for _ = 1, 18 do
        local velocity = sf.Vector2f.new(40 + 160 * math.random(), sf.degrees(360 * math.random()))
        local spark = { position = brick.bounds:getCenter(), velocity = velocity, color = rowColors[brick.row], age = 0 }
        table.insert(self.sparks, spark)
    end
end

---@param game Game
---@param seconds number
function Scene:animate(game, seconds)
    for index = #self.sparks, 1, -1 do
        local spark = self.sparks[index]
        spark.age = spark.age + seconds
        spark.velocity.y = spark.velocity.y + 500 * seconds
        spark.position = spark.position + spark.velocity * seconds
        if spark.age >= sparkSeconds then
            table.remove(self.sparks, index)
        end
    end
    table.insert(self.trail, 1, game.ball)
    self.trail[trailLength + 1] = nil
end

---@private
---@param target sf.RenderTarget
---@param position sf.Vector2f.like
---@param size sf.Vector2f.like
---@param color sf.Color.like
function Scene:fill(target, position, size, color)
    self.box:setPosition(position)
    self.box:setSize(size)
    self.box:setFillColor(color)
    target:draw(self.box)
end

---@private
---@param target sf.RenderTarget
---@param words string
---@param anchor number # 0 for the left edge, 1 for the right
---@param y number
function Scene:write(target, words, anchor, y)
    if not self.text then
        return
    end
    self.text:setString(words)
    local margin = 16
    local room = rules.width - 2 * margin - self.text:getLocalBounds().size.x
    self.text:setPosition(margin + math.floor(anchor * room), y)
    target:draw(self.text)
end

---@param target sf.RenderTarget
---@param game Game
---@param best integer
function Scene:draw(target, game, best)
    target:clear(background)
    self:fill(target, { 0, 0 }, { rules.width, rules.top }, { 34, 38, 62 })
    self:write(target, "Score " .. game.score, 0, 14)
    self:write(target, best > 0 and "Best " .. best or "B R I C K S", 0.5, 14)
    self:write(target, "Lives " .. game.lives, 1, 14)

    for _, brick in ipairs(game.bricks) do
        self:fill(target, brick.bounds.position, brick.bounds.size, rowColors[brick.row])
    end
    for _, spark in ipairs(self.sparks) do
        local r, g, b = spark.color:unpack()
        self:fill(target, spark.position, { 4, 4 }, { r, g, b, math.floor(255 * (1 - spark.age / sparkSeconds)) })
    end
    self:fill(target, game.paddle.position, game.paddle.size, { 225, 230, 245 })
    for age, position in ipairs(self.trail) do
        self.disc:setPosition(position)
        self.disc:setFillColor(255, 255, 255, age == 1 and 255 or 90 - 7 * age)
        target:draw(self.disc)
    end
    if messages[game.phase] then
        self:write(target, messages[game.phase], 0.5, 300)
    end
end

return Scene
