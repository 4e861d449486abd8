#include "Fixtures.hpp"

using namespace lua_glue;

TEST(hooksComeAllOrNone) {
    HostLock lock;
    const Vm vm;
    CHECK_EQ(SetStateExecutionHooks(vm.state, nullptr, HostLock::tryEnter, HostLock::leave, &lock), 1);
    CHECK_EQ(SetStateExecutionHooks(vm.state, HostLock::enter, nullptr, HostLock::leave, &lock), 1);
    CHECK_EQ(SetStateExecutionHooks(vm.state, HostLock::enter, HostLock::tryEnter, nullptr, &lock), 1);
    CHECK_EQ(lock.install(vm.state), 0);
    CHECK_EQ(SetStateExecutionHooks(vm.state, nullptr, nullptr, nullptr, nullptr), 0);

    const ExecutionScope scope(vm.state);
    CHECK_EQ(lock.depth, 0);
    CHECK(!isFree(vm.state));
}

TEST(hooksGetTheMainStateAndTheRightCall) {
    HostLock lock;
    const Vm vm;
    lua_State* coroutine = lua_newthread(vm.state);
    CHECK_EQ(InitializeState(coroutine), 0);
    CHECK_EQ(lock.install(coroutine), 0);

    CHECK(TryExecutionScope(coroutine).active());
    CHECK(TryCallbackScope(*vm.session).active());
    CHECK(lock.enters == 0 && lock.tries == 2);
    CHECK(ExecutionScope(coroutine).active());
    CHECK(CallbackScope(*vm.session).active());
    CHECK(lock.enters == 2 && lock.tries == 2);
    CHECK_EQ(lock.lastState, vm.state);
    CHECK_EQ(lock.depth, 0);
}

TEST(aRefusingHookRefusesTheEntry) {
    HostLock lock;
    const Vm vm;
    lock.install(vm.state);
    lock.refusals = 2;
    CHECK_EQ(EnterState(vm.state), 0);
    CHECK(!CallbackScope(*vm.session).active());
    LeaveState(vm.state);
    CHECK_EQ(lock.depth, 0);
}

TEST(aHostThatLocksDirectlyExcludesCallbacks) {
    HostLock lock;
    const Vm vm;
    lock.install(vm.state);
    HostLock::enter(vm.state, &lock);
    onAnotherThread([&] { CHECK(!TryCallbackScope(*vm.session).active()); });
    CHECK(CallbackScope(*vm.session).active());
    HostLock::leave(vm.state, &lock);
}

TEST(theProbeNeedsHooks) {
    HostLock lock;
    const Vm vm;
    CHECK_EQ(SetStateOwnsExecutionHook(vm.state, HostLock::owns), 1);
    lock.install(vm.state);
    CHECK_EQ(SetStateOwnsExecutionHook(vm.state, HostLock::owns), 0);
}

TEST(onlyCallbackScopesReuseAnEntryAndOnlyWithTheProbe) {
    HostLock lock;
    const Vm vm;
    lock.install(vm.state);
    const ExecutionScope outer(vm.state);
    CHECK(CallbackScope(*vm.session).active());
    CHECK_EQ(lock.enters, 2);

    SetStateOwnsExecutionHook(vm.state, HostLock::owns);
    CHECK(CallbackScope(*vm.session).active());
    CHECK(TryCallbackScope(*vm.session).active());
    CHECK(lock.enters == 2 && lock.tries == 0 && lock.depth == 1);

    const ExecutionScope blocking(vm.state);
    const TryExecutionScope trying(vm.state);
    CHECK_EQ(EnterState(vm.state), 1);
    CHECK_EQ(lock.depth, 4);
    LeaveState(vm.state);
}

TEST(aCallbackLocksAgainWhenTheHostHasLetGo) {
    HostLock lock;
    const Vm vm;
    lock.install(vm.state);
    SetStateOwnsExecutionHook(vm.state, HostLock::owns);
    const ExecutionScope outer(vm.state);

    HostLock::leave(vm.state, &lock);
    {
        const CallbackScope callback(*vm.session);
        CHECK_EQ(lock.depth, 1);
    }
    HostLock::enter(vm.state, &lock);
}

TEST(replacingHooksClearsTheProbe) {
    HostLock lock;
    const Vm vm;
    lock.install(vm.state);
    SetStateOwnsExecutionHook(vm.state, HostLock::owns);
    const ExecutionScope outer(vm.state);
    lock.install(vm.state);

    const CallbackScope withoutProbe(*vm.session);
    CHECK_EQ(lock.depth, 2);
    SetStateOwnsExecutionHook(vm.state, HostLock::owns);
    const CallbackScope withProbe(*vm.session);
    CHECK_EQ(lock.depth, 2);
}

TEST(entriesMoveToTheNewLock) {
    HostLock first;
    HostLock second;
    const Vm vm;
    first.install(vm.state);
    {
        const ExecutionScope outer(vm.state);
        const ExecutionScope inner(vm.state);
        second.refusals = 1;
        CHECK_EQ(second.install(vm.state), 1);
        CHECK(first.depth == 2 && second.depth == 0);

        CHECK_EQ(second.install(vm.state), 0);
        CHECK(first.depth == 0 && second.depth == 2);
        CHECK(!isFree(vm.state));
    }
    CHECK_EQ(second.depth, 0);
}

TEST(replacingHooksUnderContentionKeepsLuaSerialized) {
    std::array<HostLock, 2> locks;
    const Vm vm;
    runLua(vm.state, "count = 0");
    std::atomic<int> running = 2;
    const auto count = [&] {
        for (int round = 0; round < 500; ++round) {
            const CallbackScope scope(*vm.session);
            runLua(vm.state, "count = count + 1");
        }
        --running;
    };
    std::array threads{std::thread(count), std::thread(count)};
    for (std::size_t turn = 0; running > 0; ++turn) {
        CHECK_EQ(locks[turn % 2].install(vm.state), 0);
        std::this_thread::yield();
    }
    for (std::thread& thread : threads) thread.join();
    runLua(vm.state, "assert(count == 1000, count)");
}
