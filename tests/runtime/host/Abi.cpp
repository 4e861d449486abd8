// The C functions of LuaSF.hpp. The lifecycle behind them has its own tests.

#include <LuaSF.hpp>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "../lifecycle/Fixtures.hpp"

namespace {

std::string contentsOf(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

TEST(registeringInitializesAndReusesTheGlobalTable) {
    const BareVm vm;
    runLua(vm.state, "sf = { mine = true }");
    CHECK_EQ(LuaSF_enter_state(vm.state), 0);
    CHECK_EQ(LuaSF_register(vm.state), 0);
    CHECK_EQ(LuaSF_register(vm.state), 0);
    CHECK_EQ(lua_gettop(vm.state), 0);

    CHECK_EQ(LuaSF_enter_state(vm.state), 1);
    runLua(vm.state, "assert(sf.mine and sf.Vector2f.new(3, 4).y == 4)");
    CHECK(!isFree(vm.state));
    LuaSF_leave_state(vm.state);

    LuaSF_quiesce_state(vm.state);
    CHECK_EQ(LuaSF_try_enter_state(vm.state), 1);
    LuaSF_leave_state(vm.state);
    LuaSF_shutdown_state(vm.state);
    CHECK_EQ(LuaSF_enter_state(vm.state), 0);
}

TEST(registeringFailsWithoutRaising) {
    CHECK_EQ(LuaSF_initialize_state(nullptr), 1);
    CHECK_EQ(LuaSF_register(nullptr), 1);

    const Vm vm;
    const lua_Alloc allocator = lua_getallocf(vm.state, nullptr);
    const auto onlyFree = [](void* /*context*/, void* block, std::size_t /*oldSize*/, std::size_t size) -> void* {
        if (size == 0) std::free(block);
        return nullptr;
    };
    lua_setallocf(vm.state, onlyFree, nullptr);
    CHECK_EQ(LuaSF_register(vm.state), 1);
    lua_setallocf(vm.state, allocator, nullptr);
    CHECK_EQ(lua_gettop(vm.state), 0);
    CHECK(isFree(vm.state));
}

TEST(hooksWaitsAndErrorsReachTheSession) {
    HostLock lock;
    const Vm vm;
    CHECK_EQ(LuaSF_set_state_execution_hooks(vm.state, HostLock::enter, HostLock::tryEnter, HostLock::leave, &lock), 0);
    CHECK_EQ(LuaSF_set_state_leaves_during_waits(vm.state, 1), 0);
    CHECK_EQ(LuaSF_enter_state(vm.state), 1);
    CHECK_EQ(lock.depth, 1);
    {
        const lua_glue::WaitScope wait(vm.state);
        CHECK_EQ(lock.depth, 0);
    }
    LuaSF_leave_state(vm.state);

    vm.session->deferError("effect", "failed");
    std::array<char, 512> message{};
    CHECK_EQ(LuaSF_take_deferred_callback_error(vm.state, message.data(), message.size()), 1);
    CHECK_EQ(std::string(message.data()), "effect: failed");
}

TEST(theLibraryWritesTheGeneratorsStubToAUtf8Path) {
    const BareVm vm;
    CHECK_EQ(LuaSF_write_stub(vm.state, nullptr), 1);
    CHECK_EQ(LuaSF_write_stub(vm.state, "."), 1);
    CHECK_EQ(LuaSF_write_stub(vm.state, "é中.d.lua"), 0);
    runLua(vm.state, "assert(sf.Vector2f)");

    const std::filesystem::path path(u8"é中.d.lua");
    const std::string written = contentsOf(path);
    CHECK(written.starts_with("---@meta\n") && written == contentsOf(GENERATED_STUB));
    std::filesystem::remove(path);
}

int main(int argc, char** argv) { return check::runTests(argc, argv); }
