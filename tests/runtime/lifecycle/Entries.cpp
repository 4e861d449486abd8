#include <optional>
#include <vector>

#include "../support/AllocationCount.hpp"
#include "Fixtures.hpp"

using namespace lua_glue;

TEST(unknownAndNullStatesAreRefused) {
    const BareVm vm;
    HostLock lock;
    for (lua_State* state : {vm.state, static_cast<lua_State*>(nullptr)}) {
        CHECK_EQ(EnterState(state), 0);
        CHECK_EQ(TryEnterState(state), 0);
        CHECK(!ExecutionScope(state).active());
        CHECK(!TryExecutionScope(state).active());
        CHECK_EQ(lock.install(state), 1);
        CHECK_EQ(SetStateOwnsExecutionHook(state, HostLock::owns), 1);
        CHECK_EQ(SetStateLeavesDuringWaits(state, true), 1);
        CHECK_EQ(takeError(state), "none");
        LeaveState(state);
        QuiesceState(state);
        ShutdownState(state);
    }
    CHECK_EQ(InitializeState(nullptr), 1);
}

TEST(initializingIsRepeatableAndKeepsTheStack) {
    const BareVm vm;
    CHECK_EQ(InitializeState(vm.state), 0);
    const auto session = Session::of(vm.state);
    CHECK_EQ(InitializeState(vm.state), 0);
    CHECK(Session::of(vm.state) == session);
    CHECK_EQ(lua_gettop(vm.state), 0);
}

TEST(entriesNestAndExcludeOtherThreads) {
    const Vm vm;
    CHECK_EQ(EnterState(vm.state), 1);
    CHECK_EQ(TryEnterState(vm.state), 1);
    LeaveState(vm.state);
    CHECK(!isFree(vm.state));
    LeaveState(vm.state);
    CHECK(isFree(vm.state));
}

TEST(unmatchedLeavesAreIgnored) {
    const Vm vm;
    const Vm other;
    LeaveState(vm.state);
    CHECK_EQ(EnterState(vm.state), 1);
    onAnotherThread([&] { LeaveState(vm.state); });
    LeaveState(other.state);
    CHECK(!isFree(vm.state));
    LeaveState(vm.state);

    const ExecutionScope scope(vm.state);
    LeaveState(vm.state);
    CHECK(!isFree(vm.state));
}

TEST(entriesStopAt32Deep) {
    const Vm vm;
    for (int depth = 0; depth < 32; ++depth) CHECK_EQ(EnterState(vm.state), 1);
    CHECK_EQ(EnterState(vm.state), 0);
    CHECK_EQ(TryEnterState(vm.state), 0);
    CHECK(!ExecutionScope(vm.state).active());
    for (int depth = 0; depth < 31; ++depth) LeaveState(vm.state);
    CHECK(!isFree(vm.state));
    LeaveState(vm.state);
    CHECK(isFree(vm.state));
}

TEST(statesCanBeLeftInAnyOrder) {
    const Vm first;
    const Vm second;
    std::optional<ExecutionScope> outer(std::in_place, first.state);
    const ExecutionScope inner(second.state);
    outer.reset();
    CHECK(isFree(first.state));
    CHECK(!isFree(second.state));
}

TEST(tryScopesGiveUpOnContentionAndWorkAfterIt) {
    const Vm vm;
    {
        const ExecutionScope scope(vm.state);
        onAnotherThread([&] {
            CHECK_EQ(TryEnterState(vm.state), 0);
            CHECK(!TryCallbackScope(*vm.session).active());
        });
    }
    onAnotherThread([&] { CHECK(TryCallbackScope(*vm.session).active()); });
}

// A Windows DLL does not use the program's operator new, so nothing could be counted.
#ifndef _WIN32
TEST(theRealTimePathAllocatesNothing) {
    const Vm vm;
    onAnotherThread([&] {
        const std::size_t before = check::allocationCount();
        CHECK(TryCallbackScope(*vm.session).active());
        CHECK(TryExecutionScope(vm.state).active());
        for (int error = 0; error < 100; ++error) vm.session->deferError("effect", "failed");
        CHECK_EQ(check::allocationCount(), before);

        vm.session->post([] {});
        CHECK(check::allocationCount() > before);
    });
}
#endif

TEST(everyKindOfEntrySerializesLua) {
    const Vm vm;
    constexpr int rounds = 500;
    runLua(vm.state, "count = 0");
    const auto count = [&](auto enter) {
        return std::thread([&vm, enter] {
            for (int done = 0; done < rounds; std::this_thread::yield()) {
                const auto scope = enter();
                if (!scope.active()) continue;
                runLua(vm.state, "count = count + 1");
                ++done;
            }
        });
    };
    std::array threads{
        count([&] { return ExecutionScope(vm.state); }),
        count([&] { return TryExecutionScope(vm.state); }),
        count([&] { return CallbackScope(*vm.session); }),
        count([&] { return TryCallbackScope(*vm.session); }),
    };
    for (std::thread& thread : threads) thread.join();
    runLua(vm.state, "assert(count == 2000, count)");
}

TEST(vmsOnOtherThreadsNeverMakeATryEntryFail) {
    const Vm steady;
    std::atomic<int> running = 3;
    std::vector<std::thread> threads;
    threads.reserve(3);
    for (int id = 0; id < 3; ++id) {
        threads.emplace_back([&running, label = std::to_string(id)] {
            for (int cycle = 0; cycle < 100; ++cycle) {
                const Vm vm;
                CHECK_EQ(InitializeState(lua_newthread(vm.state)), 0);
                CHECK(TryExecutionScope(vm.state).active());
                vm.session->deferError(label, "mine");
                CHECK_EQ(takeError(vm.state), label + ": mine");
                if (cycle % 2 == 0) ShutdownState(vm.state);
            }
            --running;
        });
    }
    while (running > 0) CHECK(TryExecutionScope(steady.state).active());
    for (std::thread& thread : threads) thread.join();
    CHECK_EQ(takeError(steady.state), "none");
}
