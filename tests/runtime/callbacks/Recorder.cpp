// The queue of a Lua recorder, fed by hand: a device would take minutes to fill it.

#include <LuaSF/AudioPolicies.hpp>

#include <vector>

#include "Host.hpp"

namespace {

struct IdleRecorder final : sf::SoundRecorder {
    bool onProcessSamples(const std::int16_t* /*samples*/, std::size_t /*count*/) override { return false; }
};

constexpr lua_glue::Virtual virtuals[] = {{"onProcessSamples", true}};

}  // namespace

TEST(aRecordingIsCutShortAtItsQueuesLimitAndKeepsWhatFitted) {
    Host host;
    IdleRecorder recorder;
    const lua_glue::Implementation methods = host.evaluate(
        "function(samples) delivered = (delivered or 0) + #samples return true end",
        [](lua_State* state, int index) { return lua_glue::Implementation(state, index, virtuals, "mic"); });
    lua_sf::RecorderPolicy policy(recorder, methods);
    const std::vector<std::int16_t> samples(std::size_t{1} << 24U);
    const auto capture = [&](std::size_t count) {
        onAnotherThread([&] { CHECK(policy.onProcessSamples(samples.data(), count)); });
    };

    CHECK(policy.onStart());
    {
        const lua_glue::ExecutionScope busy(host.state);
        capture(3);
        capture(samples.size() - 2);
        CHECK(contains(takeError(host.state), "mic: the Lua state was taken for too long"));
    }
    capture(1);
    host.run("assert(delivered == nil)");
    policy.onStop();
    host.run("assert(delivered == 3)");

    // The next recording starts afresh, and has room for exactly that many.
    CHECK(policy.onStart());
    const lua_glue::ExecutionScope busy(host.state);
    capture(samples.size());
    CHECK_EQ(takeError(host.state), "none");
    capture(1);
    CHECK(contains(takeError(host.state), "cut short"));
}
