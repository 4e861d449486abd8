-- A sound effect that scales each sample, for a VM of its own: loadEffect("examples/gain.lua", 0.25)
local gain = assert(tonumber((...)), "the gain must be a number")
local result = {}

---@type sf.SoundSource.EffectProcessor
local function process(input, inputCount, output, outputCount, channels)
    local frames = math.min(inputCount, outputCount)
    if input then
        for i = 1, frames * channels do output[i] = gain * input[i] end
    end
    result.inputFrameCount, result.outputFrameCount = frames, frames
    return result
end

-- The second function gets what the script sends while the effect plays.
---@param newGain number
local function receive(newGain) gain = newGain end

return process, receive
