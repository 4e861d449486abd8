-- The game's sounds, synthesized at start.
local rules = require("rules")
local rate = 22050

--- Plucked notes, one after another.
---@param seconds number # the length of each
---@param ... number # semitones above middle C
---@return sf.Sound
local function melody(seconds, ...)
    local samples, count = {}, math.floor(seconds * rate)
    for _, note in ipairs({ ... }) do
        local step = 2 * math.pi * 261.63 * 2 ^ (note / 12) / rate
        for index = 1, count do
            local envelope = math.min(index / 60, 1) * (1 - index / count) ^ 2
            samples[#samples + 1] = math.floor(7000 * envelope * (math.sin(index * step) + math.sin(index * step * 3) / 4))
        end
    end
    -- The sound keeps its buffer alive.
    return sf.Sound.new(sf.SoundBuffer.new(samples, 1, rate, { sf.SoundChannel.Mono }))
end

---@class Sounds
---@field named table<Happening, sf.Sound>
---@field rows sf.Sound[]
local Sounds = {}
Sounds.__index = Sounds

---@return Sounds
function Sounds.new()
    local pentatonic, rows = { 12, 14, 16, 19, 21, 24 }, {}
    for row = 1, rules.rows do
        rows[row] = melody(0.18, pentatonic[rules.rows + 1 - row])
    end
    local named = {
        wall = melody(0.06, -5),
        paddle = melody(0.1, 0),
        miss = melody(0.16, -2, -5, -10),
        won = melody(0.14, 12, 16, 19, 24),
    }
    return setmetatable({ named = named, rows = rows }, Sounds)
end

---@param what Happening
---@param brick? Brick
function Sounds:play(what, brick)
    local sound = brick and self.rows[brick.row] or self.named[what]
    sound:play()
end

return Sounds
