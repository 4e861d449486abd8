#include <vector>

#include "Fixtures.hpp"

using namespace lua_glue;

TEST(aCoroutineThatConvertsACallbackIsNotKept) {
    BareVm vm;
    std::shared_ptr<Session> session;
    vm.define("convert", [&](lua_State* running) {
        session = Session::of(running);
        CHECK_EQ(EnterState(running), 0);
    });
    runLua(vm.state, R"(
        local weak = setmetatable({ coroutine.create(convert) }, { __mode = "v" })
        assert(coroutine.resume(weak[1]))
        collectgarbage()
        assert(weak[1] == nil)
    )");
    CHECK_EQ(session->mainState(), vm.state);
    CHECK(Session::of(vm.state) == session);
}

TEST(aCoroutineThatTheHostInitializesLivesUntilShutdown) {
    BareVm vm;
    std::shared_ptr<Session> session;
    lua_State* coroutine = nullptr;
    vm.define("initialize", [&](lua_State* running) {
        CHECK_EQ(InitializeState(running), 0);
        session = Session::of(running);
        coroutine = running;
    });
    runLua(vm.state, R"(
        weak = setmetatable({ coroutine.create(initialize) }, { __mode = "v" })
        assert(coroutine.resume(weak[1]))
        collectgarbage()
        assert(coroutine.status(weak[1]) == "dead")
    )");
    CHECK_EQ(session->mainState(), vm.state);
    CHECK(Session::of(vm.state) == session);

    session->deferError("from", "coroutine");
    CHECK_EQ(takeError(coroutine), "from: coroutine");
    CHECK_EQ(EnterState(coroutine), 1);
    CHECK(!isFree(vm.state));
    LeaveState(vm.state);
    CHECK(isFree(vm.state));

    ShutdownState(coroutine);
    runLua(vm.state, "collectgarbage() assert(weak[1] == nil)");
    CHECK_EQ(EnterState(coroutine), 0);
    CHECK_EQ(EnterState(vm.state), 0);
}

TEST(aNewCoroutineIsUnknownUntilInitialized) {
    const Vm vm;
    lua_State* coroutine = lua_newthread(vm.state);
    CHECK_EQ(EnterState(coroutine), 0);
    CHECK_EQ(InitializeState(coroutine), 0);
    CHECK(ExecutionScope(coroutine).active());
}

TEST(aSuspendedCoroutineCanBeInitializedAndResumed) {
    const BareVm vm;
    runLua(vm.state, "co = coroutine.create(function() return coroutine.yield() + 1 end) coroutine.resume(co)");
    lua_getglobal(vm.state, "co");
    CHECK_EQ(InitializeState(lua_tothread(vm.state, -1)), 0);
    CHECK(ExecutionScope(vm.state).active());
    runLua(vm.state, "assert(select(2, coroutine.resume(co, 41)) == 42)");
}

TEST(thousandsOfCoroutinesAreFoundAndForgotten) {
    Vm vm;
    std::vector<lua_State*> coroutines;
    vm.define("initialize", [&](lua_State* running) {
        CHECK_EQ(InitializeState(running), 0);
        CHECK(Session::of(running) == vm.session);
        coroutines.push_back(running);
    });
    runLua(vm.state, "for _ = 1, 10000 do coroutine.wrap(initialize)() end");
    for (lua_State* coroutine : coroutines) CHECK(TryExecutionScope(coroutine).active());
    vm.close();
    for (lua_State* coroutine : coroutines) CHECK_EQ(TryEnterState(coroutine), 0);
}
