#include <stdexcept>

#include "Fixtures.hpp"

using namespace lua_glue;

TEST(workArrivesAtTheNextEntryOrExit) {
    const Vm vm;
    std::string log;
    const auto post = [&](char letter) {
        onAnotherThread([&] {
            CHECK(vm.session->post([&vm, &log, letter] {
                CHECK(!isFree(vm.state));
                log += letter;
            }));
        });
    };
    post('a');
    post('b');
    CHECK_EQ(EnterState(vm.state), 1);
    CHECK_EQ(log, "ab");
    post('c');
    CHECK_EQ(log, "ab");
    LeaveState(vm.state);
    CHECK_EQ(log, "abc");
}

TEST(workNeverArrivesUnderATryEntryOrInACallback) {
    const Vm vm;
    int runs = 0;
    vm.session->post([&] { ++runs; });
    vm.session->deliverPosted();
    CHECK(TryCallbackScope(*vm.session).active());
    {
        const TryExecutionScope trying(vm.state);
        const ExecutionScope nested(vm.state);
    }
    {
        const CallbackScope callback(*vm.session);
        const ExecutionScope nested(vm.state);
    }
    CHECK_EQ(runs, 0);
    CHECK(ExecutionScope(vm.state).active());
    CHECK_EQ(runs, 1);
}

TEST(workThatPostsMoreCannotHoldTheThread) {
    const Vm vm;
    int runs = 0;
    std::function<void()> again = [&] {
        ++runs;
        vm.session->post(again);
        CHECK(ExecutionScope(vm.state).active());
    };
    vm.session->post(again);
    CHECK(ExecutionScope(vm.state).active());
    CHECK_EQ(runs, 2);
}

TEST(anExceptionInWorkIsDeferred) {
    const Vm vm;
    bool laterWorkRan = false;
    vm.session->post([] { throw std::runtime_error("broken"); });
    vm.session->post([&] { laterWorkRan = true; });
    CHECK(ExecutionScope(vm.state).active());
    CHECK_EQ(takeError(vm.state), "posted work: broken");
    CHECK(laterWorkRan);
}

TEST(quiesceDeliversWhatIsQueuedAndRefusesMore) {
    const Vm vm;
    int runs = 0;
    vm.session->post([&] { ++runs; });
    QuiesceState(vm.state);
    CHECK_EQ(runs, 1);
    CHECK(!vm.session->post([&] { ++runs; }));
}

TEST(closingDropsUndeliveredWork) {
    Vm vm;
    const std::weak_ptr<Session> watched = vm.session;
    vm.session->post([keepsItsSession = vm.session] { CHECK(!"work ran in a closing state"); });
    vm.session.reset();
    vm.close();
    CHECK(watched.expired());
}
