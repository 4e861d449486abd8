#include "Fixtures.hpp"

using namespace lua_glue;

namespace {

class WaitingVm : public Vm {
public:
    WaitingVm() { CHECK_EQ(SetStateLeavesDuringWaits(state, true), 0); }
};

bool leavesDuringAWait(lua_State* running, lua_State* mainState) {
    const WaitScope wait(running);
    return isFree(mainState);
}

bool leavesDuringAWait(const Vm& vm) { return leavesDuringAWait(vm.state, vm.state); }

}  // namespace

TEST(waitsKeepTheVmUnlessTheHostOptsIn) {
    const Vm vm;
    const ExecutionScope scope(vm.state);
    CHECK(!leavesDuringAWait(vm));
    SetStateLeavesDuringWaits(vm.state, true);
    CHECK(leavesDuringAWait(vm));
    CHECK(!isFree(vm.state));
    SetStateLeavesDuringWaits(vm.state, false);
    CHECK(!leavesDuringAWait(vm));
}

TEST(aWaitReleasesAndRetakesEveryEntryOfItsVmAlone) {
    HostLock lock;
    const WaitingVm vm;
    const WaitingVm other;
    lock.install(vm.state);
    const ExecutionScope outermost(other.state);
    const ExecutionScope outer(vm.state);
    const ExecutionScope inner(vm.state);
    {
        const WaitScope wait(vm.state);
        CHECK_EQ(lock.depth, 0);
        CHECK(!isFree(other.state));
        lock.refusals = 2;
    }
    CHECK_EQ(lock.depth, 2);
}

TEST(aWaitKeepsTheVmRatherThanReverseALockOrder) {
    const WaitingVm first;
    const WaitingVm second;
    const ExecutionScope outer(first.state);
    const ExecutionScope inner(second.state);
    CHECK(!leavesDuringAWait(first));
    CHECK(leavesDuringAWait(second));
}

TEST(aWaitWorksInACoroutineThatWasNeverRegistered) {
    WaitingVm vm;
    bool left = false;
    vm.define("wait", [&](lua_State* running) { left = leavesDuringAWait(running, vm.state); });
    const ExecutionScope scope(vm.state);
    runLua(vm.state, "coroutine.wrap(wait)()");
    CHECK(left);
}

TEST(aWaitKeepsTheVmInACallbackOrUnderATryEntry) {
    const WaitingVm vm;
    const ExecutionScope scope(vm.state);
    {
        const CallbackScope callback(*vm.session);
        CHECK(!leavesDuringAWait(vm));
    }
    const TryExecutionScope trying(vm.state);
    CHECK(!leavesDuringAWait(vm));
}

TEST(aWaitKeepsTheVmInAFinalizer) {
    WaitingVm vm;
    bool left = true;
    vm.define("wait", [&](lua_State* running) { left = leavesDuringAWait(running, vm.state); });
    const ExecutionScope scope(vm.state);
    runLua(vm.state, "setmetatable({}, { __gc = wait }) collectgarbage()");
    CHECK(!left);
}

TEST(aCallbackMadeByTheWaitingCallTakesTheVmBack) {
    const WaitingVm vm;
    const ExecutionScope scope(vm.state);
    const WaitScope wait(vm.state);
    {
        const CallbackScope callback(*vm.session);
        CHECK(callback.active());
        CHECK(!leavesDuringAWait(vm));
    }
    CHECK(isFree(vm.state));
}

TEST(onlyOneThreadParksAtATime) {
    const WaitingVm vm;
    const ExecutionScope scope(vm.state);
    const WaitScope wait(vm.state);
    onAnotherThread([&] {
        const ExecutionScope second(vm.state);
        CHECK(!leavesDuringAWait(vm));
    });
}

TEST(hooksCanBeReplacedDuringAWait) {
    HostLock lock;
    const WaitingVm vm;
    const ExecutionScope scope(vm.state);
    {
        const WaitScope wait(vm.state);
        onAnotherThread([&] { CHECK_EQ(lock.install(vm.state), 0); });
    }
    CHECK_EQ(lock.depth, 1);
}

TEST(workArrivesAtBothEndsOfAWait) {
    const WaitingVm vm;
    int runs = 0;
    const ExecutionScope scope(vm.state);
    vm.session->post([&] { ++runs; });
    {
        const WaitScope wait(vm.state);
        CHECK_EQ(runs, 1);
        vm.session->post([&] { ++runs; });
    }
    CHECK_EQ(runs, 2);
}

TEST(threadsThatShareTheMainStackAndWaitKeepTheirFrames) {
    WaitingVm vm;
    vm.define("wait", [](lua_State* running) {
        const WaitScope wait(running);
        std::this_thread::yield();
    });
    const auto script = [&] {
        for (int round = 0; round < 50; ++round) {
            const ExecutionScope scope(vm.state);
            runLua(vm.state, R"(
                local function descend(depth)
                    local mine = { depth }
                    wait()
                    return (depth > 0 and descend(depth - 1) or 0) + mine[1]
                end
                assert(descend(10) == 55)
                finished = (finished or 0) + 1
            )");
        }
    };
    std::array threads{std::thread(script), std::thread(script), std::thread(script)};
    for (std::thread& thread : threads) thread.join();
    runLua(vm.state, "assert(finished == 150)");
}
