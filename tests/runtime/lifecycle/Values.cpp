#include <LuaGlue/LuaGlue.hpp>

#include <vector>

#include "Fixtures.hpp"

using namespace lua_glue;

TEST(valueOperationsEnterOnceWhileTheProbeAgrees) {
    HostLock lock;
    const Vm vm;
    const StateView lua(vm.state);
    const Table table = lua.create_table_with("x", 1);
    CHECK_EQ(lock.install(vm.state), 0);
    const auto entersOfOneRead = [&] {
        const int before = lock.enters;
        CHECK_EQ(table.get<int>("x"), 1);
        return lock.enters - before;
    };
    CHECK(entersOfOneRead() == 1 && lock.depth == 0);
    {
        const ExecutionScope scope(vm.state);
        CHECK_EQ(entersOfOneRead(), 1);
        CHECK_EQ(SetStateOwnsExecutionHook(vm.state, HostLock::owns), 0);
        CHECK_EQ(entersOfOneRead(), 0);

        HostLock::leave(vm.state, &lock);
        CHECK_EQ(entersOfOneRead(), 1);
        HostLock::enter(vm.state, &lock);
        CHECK_EQ(lock.install(vm.state), 0);
        CHECK_EQ(entersOfOneRead(), 1);
    }
    const Function nothing = lua.load("");
    lock.refusals = 1;
    CHECK(nothing().error().starts_with("could not enter") && nothing());
}

TEST(threadsShareHandlesWithNoEntryOfTheirOwn) {
    const Vm vm;
    const StateView lua(vm.state);
    const Function add = lua.script("total = 0 return function(t) total = total + t.n return t end");
    std::vector<std::thread> threads(4);
    for (std::thread& thread : threads) {
        thread = std::thread([&lua, add] {
            for (int i = 0; i < 500; ++i)
                CHECK_EQ(Table(Function(add)(lua.create_table_with("n", 1))).get<int>("n"), 1);
        });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK_EQ(lua.get<int>("total"), 2000);
}

TEST(droppingAHandleNeverWaitsForTheVm) {
    const Vm vm;
    const StateView lua(vm.state);
    Object held = lua.script("return setmetatable({}, { __gc = function() collected = true end })");
    const ExecutionScope scope(vm.state);
    onAnotherThread([&] { const Object last = Object(std::exchange(held, nil)); });
    CHECK(lua.script("collectgarbage() return collected").get<bool>());
}

TEST(handlesAreUsedAndDroppedWhileStatesComeAndGo) {
    for (int round = 0; round < 30; ++round) {
        std::thread user;
        {
            const Vm vm;
            std::vector<Table> tables(200);
            for (Table& table : tables) table = StateView(vm.state).create_table();
            user = std::thread([tables = std::move(tables)]() mutable {
                for (; !tables.empty(); tables.pop_back()) {
                    try {
                        tables.back().set("x", tables.front());
                    } catch (const std::runtime_error&) {
                        CHECK(!tables.back().valid());
                    }
                }
            });
            ShutdownState(vm.state);
        }
        const Vm next;
        CHECK(StateView(next.state).create_table().empty());
        user.join();
    }
}
