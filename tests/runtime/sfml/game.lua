-- The example game. The arguments are its folder and a font. It leaves a screenshot in game.png.
local check = require("check")
local test, equal = check.test, check.equal
local folder, fontPath = arg[1], arg[2]
package.path = folder .. "/?.lua;" .. package.path
local App = require("app")
assert(sf.PlaybackDevice.setDeviceToNull())
math.randomseed(1)

local function press(app, code)
    local payload = sf.Event_KeyPressed.new()
    payload.code = code
    app:handle(sf.Event.new(payload))
end

test("it plays itself to a win", function()
    local app = App.new(sf.Font.new(fontPath))
    app.player = require("autopilot")
    local function playUntil(isDone)
        for _ = 1, 600 * 120 do
            if isDone() then
                return
            end
            app:advance(1 / 120)
        end
        error("the game stalled at " .. app.game.score)
    end

    playUntil(function() return #app.game.bricks == 50 end)
    app:frame(0.2)
    local image = app:screenshot()
    assert(image:saveToFile("game.png"))
    local function colorAt(point) return image:getPixel(math.floor(point.x), math.floor(point.y)) end
    equal(colorAt(app.game.ball), sf.Color.White)
    equal(colorAt(app.game.bricks[1].bounds:getCenter()), sf.Color.new(240, 90, 110))

    -- The fanfare is short, so it is made to last until it has been seen playing.
    app.sounds.named.won:setLooping(true)
    playUntil(function() return app.game.phase == "won" end)
    equal(app.game.score, 12 * (10 + 20 + 30 + 40 + 50 + 60))
    equal(app.sounds.named.won:getStatus(), sf.SoundSource.Status.Playing)
    app.window:close()
end)

test("a player who keeps to the wall loses, and may start again", function()
    local app = App.new(sf.Font.new(fontPath))
    press(app, sf.Keyboard.Key.Left)
    for _ = 1, 100 do
        app:advance(1)
        if app.game.phase == "serving" then
            press(app, sf.Keyboard.Key.Space)
        end
    end
    equal({ app.game.phase, app.game.lives, app.game.paddle.position.x }, { "lost", 0, 0.0 })
    press(app, sf.Keyboard.Key.Space)
    equal({ app.game.phase, app.game.lives, app.game.score }, { "serving", 3, 0 })
    app.window:close()
end)

test("the program runs until Escape", function()
    local frame, frames, phase = App.frame, 0, nil
    function App.frame(app, seconds)
        frame(app, seconds)
        frames, phase = frames + 1, app.game.phase
        if frames == 10 then
            press(app, sf.Keyboard.Key.Escape)
        end
    end
    -- This script is not in the game's folder, and must leave the user's saves alone.
    local game = require("LuaSF.game")
    game.folder = function() return folder end
    game.saveFolder = function() return "." end
    assert(io.open("best.txt", "w")):write("123456\n"):close()
    assert(loadfile(folder .. "/main.lua"))("--autoplay", "--font", fontPath)
    equal(require("saves").readBest(), 123456)
    equal({ frames, phase }, { 10, "playing" })
end)

check.finish()
