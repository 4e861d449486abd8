#include <set>

#include "Fixtures.hpp"

using namespace lua_glue;

TEST(errorsAreTakenOnceAndInOrder) {
    const Vm vm;
    for (int round = 0; round < 100; ++round) {
        vm.session->deferError("effect", "first");
        vm.session->deferError("stream", "second");
        CHECK_EQ(takeError(vm.state), "effect: first");
        CHECK_EQ(takeError(vm.state), "stream: second");
        CHECK_EQ(takeError(vm.state), "none");
    }
}

TEST(errorsAreCutToFit) {
    const Vm vm;
    vm.session->deferError("long", std::string(2000, 'x'));
    CHECK_EQ(takeError(vm.state), "long: " + std::string(505, 'x'));

    vm.session->deferError("effect", "failed");
    std::array<char, 4> small{'?', '?', '?', '?'};
    CHECK_EQ(TakeDeferredCallbackError(vm.state, nullptr, 10), 0);
    CHECK_EQ(TakeDeferredCallbackError(vm.state, small.data(), 0), 0);
    CHECK_EQ(TakeDeferredCallbackError(vm.state, small.data(), small.size()), 1);
    CHECK_EQ(std::string(small.data()), "eff");
}

TEST(aFullQueueEndsInOneNotice) {
    const Vm vm;
    for (int error = 0; error < 100; ++error) vm.session->deferError("n", std::to_string(error));
    for (int error = 0; error < 64; ++error) CHECK_EQ(takeError(vm.state), "n: " + std::to_string(error));
    CHECK(takeError(vm.state).find("overflow") != std::string::npos);
    CHECK_EQ(takeError(vm.state), "none");
}

TEST(errorsCrossThreadsWhileTheVmIsHeld) {
    const Vm vm;
    const ExecutionScope scope(vm.state);
    const auto produce = [&](const char* label) {
        for (int error = 0; error < 32; ++error) vm.session->deferError(label, std::to_string(error));
    };
    const auto consume = [&](std::set<std::string>* taken) {
        while (taken->size() < 32) {
            if (const std::string error = takeError(vm.state); error != "none") taken->insert(error);
            std::this_thread::yield();
        }
    };
    for (int round = 0; round < 20; ++round) {
        std::set<std::string> first;
        std::set<std::string> second;
        std::array threads{std::thread(consume, &first), std::thread(produce, "a"), std::thread(produce, "b"),
                           std::thread(consume, &second)};
        for (std::thread& thread : threads) thread.join();
        first.merge(second);
        CHECK_EQ(first.size(), 64U);
    }
}
