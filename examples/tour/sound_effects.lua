-- A tone circles the listener, through an echo: luasf run examples/tour/sound_effects.lua
-- The mouse wheel changes the pitch, and any key turns the echo off and on.
local game, runner = require("LuaSF.game"), require("LuaSF.runner")
local window <close> = sf.RenderWindow.new(sf.VideoMode.new({ 400, 400 }), "Sound effects")
window:setFramerateLimit(60)
window:setView(sf.View.new({ 0, 0 }, { 10, 10 }))

local rate, samples = 44100, {}
for index = 1, rate do
    local seconds = index / rate
    samples[index] = 12000 * math.sin(2 * math.pi * 440 * seconds) * math.exp(-14 * seconds)
end
local sound <close> = sf.Sound.new(sf.SoundBuffer.new(samples, 1, rate, { sf.SoundChannel.Mono }))
sound:setLooping(true)
sound:setMinDistance(3)

-- In a VM of its own, the effect gets every block of sound, whatever this script is doing.
local echo, hasEcho = runner.loadEffect(game.folder() .. "/echo.lua"), true
sound:setEffectProcessor(echo)
sound:play()

local dot = sf.CircleShape.new(0.3)
dot:setOrigin(0.3, 0.3)
local clock = sf.Clock.new()
while window:isOpen() do
    for event in window:events() do
        if event:isClosed() then window:close() end
        local wheel = event:getIfMouseWheelScrolled()
        if wheel then sound:setPitch(math.max(0.25, math.min(4, sound:getPitch() * 2 ^ (wheel.delta / 12)))) end
        if event:isKeyPressed() then
            hasEcho = not hasEcho
            runner.send(echo, hasEcho and 0.5 or 0)
        end
    end
    local place = sf.Vector2f.new(4, sf.radians(clock:getElapsedTime():asSeconds()))
    sound:setPosition(place.x, 0, place.y)

    window:clear()
    dot:setFillColor(sf.Color.White)
    dot:setPosition(0, 0)
    window:draw(dot)
    dot:setFillColor(hasEcho and sf.Color.Green or sf.Color.Red)
    dot:setPosition(place)
    window:draw(dot)
    window:display()
end
