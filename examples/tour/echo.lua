-- The effect of sound_effects.lua. It runs on the audio thread, so it makes no garbage.
local delayInFrames, feedback = 9000, 0.5
local past, place, result = {}, 0, {}

---@type sf.SoundSource.EffectProcessor
local function process(input, inputCount, output, outputCount, channels)
    local frames = input and math.min(inputCount, outputCount) or outputCount
    for index = 1, frames * channels do
        place = place % (delayInFrames * channels) + 1
        past[place] = (input and input[index] or 0) + feedback * (past[place] or 0)
        output[index] = past[place]
    end
    result.inputFrameCount, result.outputFrameCount = math.min(frames, inputCount), frames
    return result
end

return process, function(newFeedback) feedback = newFeedback end
