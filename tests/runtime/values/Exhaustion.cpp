// Lua's allocator, and then C++'s, fails at each allocation in turn. Failure must be an exception or an invalid result,
// nothing may leak, and the state must stay usable.

#include <cstdlib>
#include <functional>
#include <new>

#include "Fixtures.hpp"

using namespace lua_glue;

namespace {

/// Refuses every allocation once it has run out.
struct Allowance {
    static constexpr long unlimited = -1;

    bool take() noexcept {
        wasExceeded = wasExceeded || left == 0;
        if (left <= 0) return left == unlimited;
        --left;
        return true;
    }

    long left = unlimited;
    bool wasExceeded = false;
};

Allowance forLua;
Allowance forCpp;

void* allocate(void* /*context*/, void* block, std::size_t oldSize, std::size_t size) {
    if (size == 0) return std::free(block), nullptr;
    return (block && size <= oldSize) || forLua.take() ? std::realloc(block, size) : nullptr;
}

struct Part {
    int size = 1;
};

struct Machine : Part {
    Part part;
    const Part* spare = nullptr;
    Counted counted;
};

void require(bool holds, const CallResult& result) {
    if (!result) throw std::runtime_error(result.error());
    CHECK(holds);
}

void work(lua_State* state, Machine& lent) {
    const StateView lua(state);
    const Table table = lua.create_table_with("name", std::string(50, 'x'), 1, std::vector<int>{1, 2});
    table["inner"].get_or_create().add(std::make_pair(1, "a"));
    std::vector<Object> held;
    for (int i = 0; i < 35; ++i) held.insert(held.end(), {lua.create_table(), table.get("name")});
    int entries = 0;
    for ([[maybe_unused]] const auto& entry : table) ++entries;
    CHECK(entries == 3 && table.get<std::vector<int>>(1).size() == 2 && table.get<std::string>("name").size() == 50);

    const auto part = BindClass<Part>(lua.globals(), "Part");
    const auto machine = BindClass<Machine>(lua.globals(), "Machine");
    BindAttr(part, "size", &Part::size);
    BindBase<Machine, Part>(machine);
    BindConstructor<Machine>(machine);
    BindAttr(machine, "part", &Machine::part);
    BindAttr(machine, "spare", &Machine::spare);
    BindMetamethod(machine, "__call", [](Machine&, const std::string& text, const std::function<int(Machine*)>& f) {
        return std::pair(text, f(nullptr));
    });
    BindFunction(
        lua.globals(), "tag", [counted = Counted()](std::string text) { return text; }, Defaults(std::string(50, 'y')));
    lua["shared"] = std::make_shared<Machine>();

    const Function body = lua.load(R"(
        local lent, copy = ...
        local made = Machine.new()
        made.spare, made.part = copy.part, shared.part
        local text, number = made(tag(), function() return coroutine.wrap(tag)():len() end)
        return coroutine.yield(text, number + lent.size + made.spare.size))");
    const Coroutine coroutine = lua.create_coroutine(body);
    const CallResult yielded = coroutine.resume(&lent, Machine());
    require(yielded && yielded.get<int>(1) == 52, yielded);
    const CallResult returned = coroutine.resume("done", table);
    require(returned && returned.get(1) == table, returned);
    ScriptFields(MakeObject(lua, &lent)).set("x", 1);
    lua.revoke(&lent);
}

void starve(Allowance& allowance) {
    for (long count = 0;; ++count) {
        {
            lua_State* state = lua_newstate(allocate, nullptr, 1);
            luaL_openselectedlibs(state, LUA_COLIBK | LUA_STRLIBK, 0);
            Machine lent;
            allowance = {count};
            bool hasFailed = false;
            try {
                work(state, lent);
            } catch (const std::exception&) {
                hasFailed = true;
            }
            allowance.left = Allowance::unlimited;
            CHECK(lua_gettop(state) == 0 && (allowance.wasExceeded || !hasFailed));
            if (hasFailed) work(state, lent);
            ShutdownState(state);
            lua_close(state);
        }
        CHECK_EQ(Counted::alive, 0);
        if (!allowance.wasExceeded) return CHECK(count > 100);
    }
}

}  // namespace

// On Windows these replace only the program's own allocations, and not those of LuaGlue's library.
void* operator new(std::size_t size) {
    if (void* memory = forCpp.take() ? std::malloc(size + 1) : nullptr) return memory;
    throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

TEST(lua_runs_out_of_memory) { starve(forLua); }

#ifndef _WIN32
TEST(cpp_runs_out_of_memory) { starve(forCpp); }
#endif
