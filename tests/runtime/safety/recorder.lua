-- Runs with no sound library, so SFML records from its null device.
local check = require("check")
assert(sf.PlaybackDevice.setDeviceToNull())
assert(sf.SoundRecorder.getDefaultDevice():lower():find("null"), "this test must not use a real microphone")

check.test("a sound follows a recorder's buffer through a new recording", function()
    local recorder = sf.SoundBufferRecorder.new()
    local function record()
        assert(recorder:start(8000))
        sf.sleep(sf.milliseconds(30))
        recorder:stop()
        return recorder:getBuffer():getSampleCount() > 0
    end
    check.await("samples", record)
    local sound = sf.Sound.new(recorder:getBuffer())
    sound:setLooping(true)
    sound:play()

    assert(recorder:start(8000))
    check.equal(sound:getStatus(), sf.SoundSource.Status.Stopped)
    check.equal(sound:getBuffer():getSampleCount(), 0)
    recorder:setChannelCount(2)
    check.await("samples", record)
    check.equal(sound:getBuffer():getChannelCount(), 2)
end)

check.finish()
