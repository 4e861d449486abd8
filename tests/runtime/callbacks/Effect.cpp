// What an effect is given, and what it may return.

#include "Block.hpp"

TEST(anEffectGetsCopiesWithExactLengths) {
    Host host;
    const Effect effect = host.convert<EffectCodec>(effectWith(R"(
        assert(inputCount == 2 and outputCount == 3 and channels == 2)
        assert(table.concat(input, " ") == "1.0 2.0 3.0 4.0" and table.concat(output, " ") == "0.0 0.0 0.0 0.0 0.0 0.0")
        assert(getmetatable(input) == nil and input.value == nil and output.capacity == nil)
        output[1], output[2], input[1] = input[4], 7, 0
        return { inputFrameCount = 2.0, outputFrameCount = 1 })"));
    const Samples input{1, 2, 3, 4};
    const Block block(effect, input, 3);
    CHECK(block.consumed == 2 && block.output == Samples{4, 7} && input[0] == 1);
}

TEST(theEndOfTheStreamHasNoInputButMayHaveOutput) {
    Host host;
    const Effect tail = host.convert<EffectCodec>(effectWith(R"(
        assert(input == nil and inputCount == 0)
        return { inputFrameCount = 0, outputFrameCount = 1, outputFrames = { 0.5, 0.25 } })"));
    CHECK(Block(tail, {}, 4).output == Samples{0.5, 0.25});
}

TEST(scratchTablesAreReusedOverwrittenAndTrimmed) {
    Host host;
    const Effect effect = host.convert<EffectCodec>(effectWith(R"(
        firstInput, firstOutput = firstInput or input, firstOutput or output
        assert(input == firstInput and output == firstOutput)
        local function count(samples) local n = 0 for _ in pairs(samples) do n = n + 1 end return n end
        assert(count(input) == inputCount * channels and count(output) == outputCount * channels)
        for i = 1, #output do assert(output[i] == 0) output[i] = input[i] end
        input[#input + 1], input[3] = 5, nil
        return { inputFrameCount = inputCount, outputFrameCount = outputCount })"));
    for (const unsigned int frames : {8U, 1U, 100U, 3U}) {
        const Samples input(std::size_t{frames} * 2, static_cast<float>(frames));
        CHECK(Block(effect, input, frames).output == input);
    }
}

TEST(returnedFramesReplaceTheThirdArgument) {
    Host host;
    const Effect effect = host.convert<EffectCodec>(effectWith(R"(
        output[1] = "ignored"
        return { inputFrameCount = 1, outputFrameCount = 1, outputFrames = { 8, 9, 10 } })"));
    const Block block(effect, {1, 2, 3, 4}, 2);
    CHECK(block.consumed == 1 && block.output == Samples{8, 9});
}

TEST(everyBreachOfTheContractLatchesOneError) {
    const std::string counts = "return { inputFrameCount = 1, outputFrameCount = 1, ";
    const std::pair<std::string, const char*> cases[] = {
        {"error('broken')", "broken"},
        {"coroutine.yield()", "yield"},
        {"", "must return a table"},
        {"return { outputFrameCount = 1 }", "inputFrameCount must be an integer from 0 to 2, got nil"},
        {"return { inputFrameCount = 1 }", "outputFrameCount must be an integer from 0 to 3, got nil"},
        {"return { inputFrameCount = 3, outputFrameCount = 1 }", "from 0 to 2, got 3"},
        {"return { inputFrameCount = 1, outputFrameCount = 4 }", "from 0 to 3, got 4"},
        {"return { inputFrameCount = -1, outputFrameCount = 1 }", "got -1"},
        {"return { inputFrameCount = 0.5, outputFrameCount = 1 }", "got 0.5"},
        {"return { inputFrameCount = '1', outputFrameCount = 1 }", "got string"},
        {"return { inputFrameCount = 1, outputFrameCount = (1 << 32) + 1 }", "got 4294967297"},
        {counts + "capacity = 3 }", "unknown key capacity"},
        {counts + "5 }", "unknown key 1"},
        {counts + "outputFrames = 'text' }", "must be a table"},
        {counts + "outputFrames = { 1 } }", "from 2 to 6 samples, got 1"},
        {counts + "outputFrames = { 1, 2, 3, 4, 5, 6, 7 } }", "from 2 to 6 samples, got 7"},
        {counts + "outputFrames = { 1, 2, [5] = 3 } }", "outputFrames"},
        {counts + "outputFrames = { 1, 2, nil, 4 } }", "outputFrames"},
        {counts + "outputFrames = { [0] = 0, 1, 2 } }", "no other keys"},
        {counts + "outputFrames = { 1, 2, value = 3 } }", "no other keys"},
        {counts + "outputFrames = { 1, '2' } }", "outputFrames[2] must be a number"},
        {counts + "outputFrames = { 1, 1e39 } }", "outputFrames[2] is not a finite float"},
        {counts + "outputFrames = { 0 / 0, 1 } }", "outputFrames[1] is not a finite float"},
        {"output.value = 1 " + counts + "}", "no other keys"},
        {"output[0] = 1 " + counts + "}", "no other keys"},
        {"output[7] = 1 " + counts + "}", "got 7"},
        {"output[4] = nil " + counts + "}", "outputFrames"},
    };
    Host host;
    for (const auto& [body, message] : cases) {
        const Effect effect = host.convert<EffectCodec>(effectWith("calls = calls + 1 " + body));
        host.run("calls = 0");
        const Samples input{1, 2, 3, 4};
        const Block failed(effect, input, 3);
        CHECK(failed.consumed == 2 && failed.output == input);
        const Block later(Effect(effect), input, 1);
        CHECK(later.consumed == 1 && later.output == Samples{1, 2});
        CHECK(Block(effect, {}, 3).output.empty());

        const std::string error = takeError(host.state);
        CHECK(error.starts_with("sf.SoundSource.EffectProcessor: ") && contains(error, message));
        CHECK_EQ(takeError(host.state), "none");
        host.run("assert(calls == 1)");
    }
}

TEST(aBlockWhoseSizeOverflowsIsAnError) {
    Host host;
    const Effect effect = host.convert<EffectCodec>(doubling);
    unsigned int consumed = 0;
    unsigned int produced = 1U << 31U;
    float output = 0;
    effect(nullptr, consumed, &output, produced, 2);
    CHECK(produced == 0 && contains(takeError(host.state), "overflows"));
}

TEST(onlyAFunctionOrAnAllowedNilConverts) {
    Host host;
    CHECK(!host.convert<EffectCodec>("nil"));
    const auto refusal = [&](auto codec, const char* value) -> std::string {
        try {
            host.convert<decltype(codec)>(value);
        } catch (const std::runtime_error& error) {
            return error.what();
        }
        return "accepted";
    };
    CHECK_EQ(refusal(EffectCodec(), "{}"), "expected function, got table");
    CHECK_EQ(refusal(lua_sf::callback::SftpUploadBufferCodec(), "nil"), "expected function, got nil");
}

TEST(aNativeEffectIsALuaFunctionWithTheSameContract) {
    Host host;
    const auto define = [&](const char* name, const Effect& effect) {
        const int index = lua_sf::callback::to_object<Effect, EffectCodec>(host.state, effect);
        CHECK_EQ(index, lua_gettop(host.state));
        lua_setglobal(host.state, name);
    };
    define("none", {});
    define("bypass", EffectCodec::bypass);
    define("throws", [](auto&&...) { throw std::runtime_error("thrown"); });
    define("greedy", [](auto, auto&, auto, unsigned int& produced, auto) { ++produced; });
    host.run(R"(
        local output = { 0, 0, 0, 0 }
        local result = bypass({ 1, 2 }, 1, output, 2, 2)
        assert(none == nil and result.inputFrameCount == 1 and result.outputFrameCount == 1)
        assert(result.outputFrames == output and table.concat(output, " ") == "1.0 2.0 0.0 0.0")
        assert(bypass(nil, 0, output, 2, 2).outputFrameCount == 0)
        assert(not pcall(bypass, { 1 }, 1, output, 2, 2) and not pcall(bypass, nil, 1, output, 2, 2))
        assert(not pcall(bypass, { 1, 2 }, 1, output, 1 << 28, 2) and not pcall(bypass, "ab", 1, output, 2, 2))
        assert(select(2, pcall(bypass, {}, 9, {}, 9, 0)):find("at least one channel"))
        assert(select(2, pcall(throws, nil, 0, {}, 0, 2)):find("thrown"))
        assert(select(2, pcall(greedy, nil, 0, {}, 0, 2)):find("exceeded")))");

    const Effect chained = host.convert<EffectCodec>(
        "function(...) local result = bypass(...) result.outputFrames[1] = 9 return result end");
    CHECK(Block(chained, {1, 2}, 2).output == Samples{9, 2});
}
