-- Joins the rules to a window: events in, pictures and sounds out.
local Scene = require("scene")
local Sounds = require("sounds")
local rules = require("rules")

local Key = sf.Keyboard.Key
local stepSeconds = 1 / 120

---@class App
---@field window sf.RenderWindow
---@field game Game
---@field scene Scene
---@field sounds Sounds
---@field held table<sf.Keyboard.Key, boolean>
---@field backlog number # seconds that have passed but are not yet played
---@field best integer # the highest score so far
---@field player? fun(app: App) # presses keys in place of a person
local App = {}
App.__index = App

---@param font? sf.Font
---@param best? integer
---@return App
function App.new(font, best)
    local mode = sf.VideoMode.new({ rules.width, rules.height })
    local window = sf.RenderWindow.new(mode, "Bricks", sf.Style.Titlebar | sf.Style.Close)
    window:setFramerateLimit(60)
    window:setKeyRepeatEnabled(false)
    local app = { window = window, game = rules.newGame(), scene = Scene.new(font), sounds = Sounds.new() }
    app.held, app.backlog, app.best = {}, 0, best or 0
    return setmetatable(app, App)
end

---@param event sf.Event
function App:handle(event)
    local pressed, released = event:getIfKeyPressed(), event:getIfKeyReleased()
    if event:isClosed() or (pressed and pressed.code == Key.Escape) then
        self.window:close()
    elseif event:isFocusLost() then
        self.held = {}
    elseif released then
        self.held[released.code] = nil
    elseif pressed and pressed.code ~= Key.Space then
        self.held[pressed.code] = true
    elseif pressed and self.game.phase == "serving" then
        rules.serve(self.game)
    elseif pressed and self.game.phase ~= "playing" then
        self.game = rules.newGame()
    end
end

--- Plays in fixed steps, so that the game is the same at any frame rate.
---@param seconds number
function App:advance(seconds)
    ---@param what Happening
    ---@param brick? Brick
    local function notify(what, brick)
        self.sounds:play(what, brick)
        if brick then
            self.scene:shatter(brick)
        end
    end

    self.backlog = self.backlog + seconds
    while self.backlog >= stepSeconds do
        self.backlog = self.backlog - stepSeconds
        if self.player then
            self.player(self)
        end
        local steering = (self.held[Key.Right] and 1 or 0) - (self.held[Key.Left] and 1 or 0)
        rules.step(self.game, stepSeconds, steering, notify)
        self.best = math.max(self.best, self.game.score)
        self.scene:animate(self.game, stepSeconds)
    end
end

---@param seconds number # since the last frame
function App:frame(seconds)
    self:advance(seconds)
    self.scene:draw(self.window, self.game, self.best)
    self.window:display()
    for event in self.window:events() do
        self:handle(event)
    end
end

--- What is on the screen.
---@return sf.Image
function App:screenshot()
    local canvas <close> = sf.RenderTexture.new({ rules.width, rules.height })
    self.scene:draw(canvas, self.game, self.best)
    canvas:display()
    return canvas:getTexture():copyToImage()
end

return App
