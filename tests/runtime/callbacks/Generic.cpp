// The bridge that serves every std::function whose types say enough.

#include <LuaGlue/Callback.hpp>
#include <LuaGlue/Filesystem.hpp>

#include "Host.hpp"

namespace {

template <class Signature>
std::function<Signature> function(Host& host, const char* code) {
    return host.evaluate(code, lua_glue::read<std::function<Signature>>);
}

}  // namespace

TEST(nestedTypesCrossInBothDirections) {
    using Rows = std::vector<std::optional<std::vector<std::string>>>;
    Host host;
    const auto combine = function<Rows(int, double, bool, const std::filesystem::path&, std::optional<int>, Rows)>(
        host, R"(function(whole, fraction, flag, path, missing, rows)
            assert(math.type(whole) == "integer" and flag == true and missing == nil)
            return { { path, rows[1][1] .. whole + fraction } }
        end)");
    const Rows rows = combine(2, 0.5, true, "a/b", std::nullopt, {std::vector<std::string>{"sum "}});
    CHECK(rows == Rows{std::vector<std::string>{"a/b", "sum 2.5"}});
}

TEST(aCallbackCanReturnACallback) {
    Host host;
    const auto adder =
        function<std::function<int(int)>(int)>(host, "function(a) return function(b) return a + b end end");
    const auto addTwo = adder(2);
    host.run("collectgarbage()");
    CHECK_EQ(addTwo(3), 5);
}

TEST(errorsWithNoCallingScriptAreDeferred) {
    Host host;
    const std::pair<const char*, const char*> cases[] = {
        {"function() error('broken') end", "broken"},
        {"function() error(setmetatable({}, { __tostring = function() return 'described' end })) end",
         "callback: described"},
        {"function() return 1.5 end", "bad result from a callback"},
        {"function() coroutine.yield() end", "yield"},
    };
    for (const auto& [code, message] : cases) {
        const auto broken = function<int()>(host, code);
        onAnotherThread([&] { CHECK_EQ(broken(), 0); });
        CHECK(contains(takeError(host.state), message));
        CHECK_EQ(takeError(host.state), "none");
    }
}

TEST(aCallbackOutlivesTheCoroutineThatMadeIt) {
    Host host;
    std::function<int()> kept;
    host.define("keep", [&](lua_State* running) {
        kept = lua_glue::read<std::function<int()>>(running, 1);
        CHECK(!lua_glue::TryExecutionScope(running).active());
    });
    host.run(R"(
        maker = coroutine.create(function()
            local calls = 0
            keep(function() calls = calls + 1 return calls end)
            coroutine.yield()
        end)
        assert(coroutine.resume(maker)))");
    CHECK_EQ(kept(), 1);
    host.run("assert(coroutine.resume(maker)) maker = nil collectgarbage() collectgarbage()");
    CHECK_EQ(kept(), 2);
}

TEST(aFunctionIsRetainedUntilNativeCodeDropsIt) {
    Host host;
    host.run(
        "seen = setmetatable({}, { __mode = 'v' }) function make() local n = 1 seen[1] = function() return n end "
        "return seen[1] end");
    auto kept = function<int()>(host, "make()");
    host.run("collectgarbage() assert(seen[1])");
    onAnotherThread([&] { kept = nullptr; });
    host.run("sf.sleep(sf.Time.Zero) collectgarbage() assert(not seen[1])");
}

TEST(aCallbackOnAnotherThreadWaitsForTheVm) {
    Host host;
    const auto count = function<void()>(host, "function() total = (total or 0) + 1 end");
    std::thread other([&] {
        for (int i = 0; i < 500; ++i) count();
    });
    for (int i = 0; i < 500; ++i) host.run("total = (total or 0) + 1");
    other.join();
    host.run("assert(total == 1000)");
}

TEST(aCallbackDoesNothingOnceItsStateIsGone) {
    Host host;
    const auto answer = function<int()>(host, "function() return 42 end");
    LuaSF_quiesce_state(host.state);
    CHECK_EQ(answer(), 42);
    host.shutDown();
    const Host successor;
    CHECK_EQ(answer(), 0);
}
