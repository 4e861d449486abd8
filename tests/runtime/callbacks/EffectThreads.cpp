// What an effect may not do to the audio thread.

#include <cstdlib>

#include "../support/AllocationCount.hpp"
#include "Block.hpp"

TEST(contentionBypassesOneBlockThroughTheTryHookAlone) {
    HostLock lock;
    Host host;
    const Effect effect = host.convert<EffectCodec>(doubling);
    CHECK_EQ(lock.install(host.state), 0);
    {
        const lua_glue::ExecutionScope busy(host.state);
        onAnotherThread([&] {
            const Block cut(effect, {1, 2, 3, 4}, 1);
            CHECK(cut.consumed == 1 && cut.output == Samples{1, 2});
            const Block end(effect, {}, 4);
            CHECK(end.consumed == 0 && end.output.empty());
        });
    }
    const int blockingEntries = lock.enters;
    onAnotherThread([&] { CHECK(Block(effect, {1, 2}, 1).output == Samples{2, 4}); });
    CHECK(lock.enters == blockingEntries && lock.tries == 3);
}

TEST(theCollectorIsPausedAndLeftAsItWas) {
    Host host;
    for (const char* ending : {"return { inputFrameCount = 0, outputFrameCount = 0 }", "error('broken')"}) {
        for (const int running : {0, 1}) {
            const Effect effect = host.convert<EffectCodec>(effectWith(std::string(R"(
                local finalized = false
                setmetatable({}, { __gc = function() finalized = true end })
                for _ = 1, 2000 do local _ = table.create(200) end
                paused = not finalized and not collectgarbage("isrunning")
                collectgarbage("restart") )") + ending));
            lua_gc(host.state, running != 0 ? LUA_GCRESTART : LUA_GCSTOP);
            static_cast<void>(Block(effect, {1, 2}, 1));
            CHECK_EQ(lua_gc(host.state, LUA_GCISRUNNING), running);
            CHECK(contains(takeError(host.state), *ending == 'r' ? "none" : "broken"));
            host.run("assert(paused) paused = nil");
        }
    }
}

TEST(aWarmEffectAllocatesNothing) {
    std::size_t luaAllocations = 0;
    const lua_Alloc counting = [](void* count, void* memory, std::size_t /*old*/, std::size_t size) -> void* {
        if (size == 0) return std::free(memory), nullptr;
        ++*static_cast<std::size_t*>(count);
        return std::realloc(memory, size);
    };
    Host host(lua_newstate(counting, &luaAllocations, 1));
    host.run("result = {}");
    const Effect effect = host.convert<EffectCodec>(effectWith(R"(
        result.inputFrameCount, result.outputFrameCount, result.outputFrames = inputCount, inputCount, input
        return result)"));
    onAnotherThread([&] {
        const Samples input(1024, 0.5F);
        Samples output(1024);
        const auto process = [&](unsigned int frames) {
            unsigned int produced = frames;
            effect(input.data(), frames, output.data(), produced, 2);
        };
        process(512);
        const std::size_t before = check::allocationCount() + luaAllocations;
        for (const unsigned int frames : {512U, 64U, 1U, 512U}) process(frames);
        CHECK_EQ(check::allocationCount() + luaAllocations, before);
        CHECK(output == input);
    });
}

TEST(anEffectFromAnotherStateIgnoresThisOnesLock) {
    Host busy;
    Host own;
    lua_sf::callback::to_object<Effect, EffectCodec>(busy.state, own.convert<EffectCodec>(doubling));
    lua_setglobal(busy.state, "effect");
    const Effect effect = busy.convert<EffectCodec>("effect");
    const lua_glue::ExecutionScope scope(busy.state);
    onAnotherThread([&] { CHECK(Block(effect, {1, 2}, 1).output == Samples{2, 4}); });
}

TEST(anEffectThatCallsItselfBypassesTheInnerBlock) {
    Host host;
    const Effect effect = host.convert<EffectCodec>(effectWith(R"(
        local inner = itself({ 5, 6 }, 1, { 0, 0 }, 1, 2).outputFrames
        return { inputFrameCount = 1, outputFrameCount = 1, outputFrames = { input[1], inner[2] } })"));
    lua_sf::callback::to_object<Effect, EffectCodec>(host.state, effect);
    lua_setglobal(host.state, "itself");
    CHECK(Block(effect, {1, 2}, 1).output == Samples{1, 6});
}

TEST(anEffectBypassesOnceItsStateIsGone) {
    Host host;
    const Effect effect = host.convert<EffectCodec>(doubling);
    host.shutDown();
    CHECK(Block(effect, {1, 2}, 1).output == Samples{1, 2});
}
