#include <cstring>
#include <optional>
#include <vector>

#include "Fixtures.hpp"

using namespace lua_glue;

namespace {

/// Gives each state made from it the same addresses, and can run dry.
class Arena {
public:
    lua_State* newState() {
        used_ = 0;
        return lua_newstate(allocate, this, 0);
    }

    int allocationsLeft = -1;

private:
    static void* allocate(void* context, void* old, std::size_t oldSize, std::size_t size) {
        auto& self = *static_cast<Arena*>(context);
        if (size == 0 || self.allocationsLeft == 0) return nullptr;
        --self.allocationsLeft;
        void* block = &self.memory_.at(self.used_);
        self.used_ += size / sizeof(std::max_align_t) + 1;
        CHECK(self.used_ <= self.memory_.size());
        if (old != nullptr) std::memcpy(block, old, std::min(oldSize, size));
        return block;
    }

    std::vector<std::max_align_t> memory_ = std::vector<std::max_align_t>(1 << 14);
    std::size_t used_ = 0;
};

}  // namespace

TEST(quiesceRunsEachHandlerOnceAndLeavesTheStateUsable) {
    const Vm vm;
    std::string log;
    CHECK(vm.session->onQuiesce(&log, [&] { log += "replaced "; }));
    CHECK(vm.session->onQuiesce(&log, [&] { log += "first "; }));
    CHECK(vm.session->onQuiesce(&vm, [&] { log += isFree(vm.state) ? "second" : "held"; }));
    QuiesceState(vm.state);
    CHECK(!vm.session->onQuiesce(&log, [&] { log += " late"; }));
    CHECK(ExecutionScope(vm.state).active());
    CHECK(CallbackScope(*vm.session).active());
    QuiesceState(vm.state);
    ShutdownState(vm.state);
    CHECK_EQ(log, "first second");
}

TEST(shutdownQuiescesDropsAnchorsAndRefusesEntry) {
    const Vm vm;
    bool quiesced = false;
    vm.session->onQuiesce(&vm, [&] { quiesced = true; });
    CHECK(vm.session->pushSessionTable(vm.state));
    runLua(vm.state, "return setmetatable({}, { __gc = function() dropped = true end })");
    luaL_ref(vm.state, -2);
    lua_pop(vm.state, 1);
    runLua(vm.state, "collectgarbage() assert(not dropped)");

    ShutdownState(vm.state);
    runLua(vm.state, "collectgarbage() assert(dropped)");
    CHECK(quiesced && vm.session->isShutDown());
    CHECK_EQ(EnterState(vm.state), 0);
    CHECK(!CallbackScope(*vm.session).active());
    CHECK(!TryCallbackScope(*vm.session).active());
    CHECK(!vm.session->pushSessionTable(vm.state));
    CHECK(Session::of(vm.state) == nullptr);
    CHECK_EQ(lua_gettop(vm.state), 0);
}

TEST(onlyTheHostCanRestartAState) {
    const Vm vm;
    ShutdownState(vm.state);
    CHECK_EQ(InitializeState(vm.state), 0);
    CHECK(CallbackScope(*Session::of(vm.state)).active());
    CHECK(!CallbackScope(*vm.session).active());
}

TEST(anEntryCanEndAfterShutdown) {
    HostLock lock;
    const Vm vm;
    lock.install(vm.state);
    CHECK_EQ(EnterState(vm.state), 1);
    ShutdownState(vm.state);
    CHECK(!CallbackScope(*vm.session).active());
    CHECK_EQ(lock.depth, 1);
    LeaveState(vm.state);
    CHECK_EQ(lock.depth, 0);
}

TEST(shutdownWaitsForARunningCallback) {
    HostLock lock;
    Vm vm;
    lock.install(vm.state);
    std::thread callback([&lock, session = vm.session] {
        const CallbackScope scope(*session);
        waitUntil([&] { return lock.enters == 2; });
        CHECK(!session->isShutDown());
        runLua(session->mainState(), "finished = true");
    });
    waitUntil([&] { return lock.depth == 1; });
    ShutdownState(vm.state);
    runLua(vm.state, "assert(finished)");
    vm.close();
    callback.join();
}

TEST(aCallbackThatWaitedThroughShutdownIsRefused) {
    HostLock lock;
    Vm vm;
    lock.install(vm.state);
    std::optional<ExecutionScope> scope(std::in_place, vm.state);
    std::thread callback([&] { CHECK(!CallbackScope(*vm.session).active()); });
    waitUntil([&] { return lock.enters == 2; });
    ShutdownState(vm.state);
    scope.reset();
    callback.join();
    CHECK_EQ(lock.depth, 0);
}

TEST(noCallbackTouchesAClosedState) {
    for (int cycle = 0; cycle < 200; ++cycle) {
        Vm vm;
        std::atomic<bool> called = false;
        std::atomic<bool> closed = false;
        std::thread audio([&, session = vm.session] {
            for (; !closed; std::this_thread::yield()) {
                const TryCallbackScope scope(*session);
                if (scope.active()) runLua(session->mainState(), "block = {}");
                called = true;
            }
        });
        waitUntil([&] { return called.load(); });
        QuiesceState(vm.state);
        ShutdownState(vm.state);
        vm.close();
        closed = true;
        audio.join();
    }
}

TEST(closingWithoutShutdownStopsTheSessionAndCallsNoHook) {
    HostLock lock;
    Vm vm;
    lua_State* address = vm.state;
    lock.install(vm.state);
    int quiesces = 0;
    vm.session->onQuiesce(&vm, [&] { ++quiesces; });
    vm.close();
    CHECK_EQ(quiesces, 1);
    CHECK_EQ(EnterState(address), 0);
    CHECK(!CallbackScope(*vm.session).active());
    CHECK_EQ(lock.enters + lock.tries, 0);
}

TEST(aFinalizerCannotStartASessionInAClosingState) {
    for (const bool wasInitialized : {false, true}) {
        BareVm vm;
        int result = -1;
        vm.define("initialize", [&](lua_State* running) { result = InitializeState(running); });
        runLua(vm.state, "oldest = setmetatable({}, { __gc = initialize })");
        if (wasInitialized) InitializeState(vm.state);
        vm.close();
        CHECK_EQ(result, 1);
    }
}

TEST(aReusedAddressIsANewState) {
    Arena arena;
    HostLock lock;
    Vm old(arena.newState());
    lua_State* address = old.state;
    lua_State* coroutine = lua_newthread(old.state);
    InitializeState(coroutine);
    lock.install(old.state);
    old.session->deferError("old", "error");
    std::optional<ExecutionScope> staleScope(std::in_place, old.state);
    EnterState(old.state);
    old.close();
    CHECK_EQ(lock.depth, 0);

    const BareVm unknown(arena.newState());
    CHECK_EQ(unknown.state, address);
    CHECK_EQ(EnterState(address), 0);
    InitializeState(address);
    CHECK_EQ(lua_newthread(address), coroutine);
    CHECK_EQ(EnterState(coroutine), 0);
    CHECK_EQ(takeError(address), "none");
    CHECK(!CallbackScope(*old.session).active());

    CHECK_EQ(EnterState(address), 1);
    staleScope.reset();
    CHECK(!isFree(address));
    LeaveState(address);
    CHECK(isFree(address));
}

TEST(runningOutOfMemoryFailsInitializationCleanly) {
    Arena arena;
    int failures = 0;
    for (int allowed = 0;; ++allowed) {
        const BareVm vm(arena.newState());
        arena.allocationsLeft = allowed;
        const int result = InitializeState(vm.state);
        arena.allocationsLeft = -1;
        CHECK_EQ(lua_gettop(vm.state), 0);
        if (result == 0) break;
        ++failures;
        CHECK_EQ(EnterState(vm.state), 0);
        CHECK_EQ(InitializeState(vm.state), 0);
    }
    CHECK(failures > 0);
}

TEST(anAdoptedStateIsHeldExceptDuringWaits) {
    for (std::size_t cycle = 0; cycle <= maxEntryDepth; ++cycle) {
        const BareVm vm;
        CHECK_EQ(AdoptState(vm.state), 0);
        CHECK_EQ(AdoptState(vm.state), 0);
        CHECK(!isFree(vm.state));
        const WaitScope wait(vm.state);
        CHECK(isFree(vm.state));
    }
}

TEST(aStateThatItsHostInitializedIsNotAdopted) {
    const Vm vm;
    CHECK_EQ(AdoptState(lua_newthread(vm.state)), 0);
    CHECK(isFree(vm.state));
}
