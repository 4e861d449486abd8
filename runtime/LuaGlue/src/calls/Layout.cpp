// Verifies the structures in Stack.hpp by comparing them with what the C API reports for the same values. A pointer is
// dereferenced only after the API has confirmed it, so a Lua with another layout is detected without a bad read.

#include <LuaGlue/Stack.hpp>

#include <cstdlib>
#include <cstring>
#include <initializer_list>

namespace lua_glue::detail {

std::atomic<bool> layoutIsKnown{false};

namespace {

bool knowsStack(lua_State* state) {
    const Thread& thread = threadOf(state);
    lua_Debug running;
    if (lua_getstack(state, 0, &running) == 0 || static_cast<void*>(running.i_ci) != thread.call) return false;
    // This function has no arguments, so exactly LUA_MINSTACK slots are free.
    const auto room =
        reinterpret_cast<std::uintptr_t>(thread.call->limit) - reinterpret_cast<std::uintptr_t>(thread.top);
    if (room != sizeof(Value) * LUA_MINSTACK) return false;
    for (int i = 0; i < 2; ++i) {
        lua_pushnil(state);
        const auto used =
            reinterpret_cast<std::uintptr_t>(thread.top) - reinterpret_cast<std::uintptr_t>(frameOf(state));
        if (used != sizeof(Value) * static_cast<std::size_t>(lua_gettop(state) + 1)) return false;
    }
    const bool sharesGlobal = thread.global && threadOf(lua_newthread(state)).global == thread.global;
    lua_settop(state, 1);
    return sharesGlobal && thread.top[-1].tag == Tag::Nil;
}

const Value& top(lua_State* state) noexcept { return threadOf(state).top[-1]; }

bool knowsScalars(lua_State* state) {
    if (sizeof(lua_Number) > sizeof(lua_Integer)) return false;  // `pushCopy` would truncate such a float.
    lua_pushinteger(state, -2);
    lua_pushnumber(state, 0.5);
    lua_pushboolean(state, 1);
    lua_pushboolean(state, 0);
    lua_pushlightuserdata(state, state);
    const Value* values = threadOf(state).top - 5;
    return values[0].tag == Tag::Integer && values[0].integer == -2 && values[1].tag == Tag::Float &&
           values[1].number == 0.5 && values[2].tag == Tag::True && values[3].tag == Tag::False &&
           values[4].tag == Tag::LightUserdata && values[4].object == state;
}

bool knowsStrings(lua_State* state) {
    const char* letters = lua_pushstring(state, "field");
    const auto* string = static_cast<const ShortString*>(top(state).object);
    return top(state).tag == Tag::ShortString && letters == string->letters() && string->size == std::strlen(letters);
}

bool knowsUserdata(lua_State* state, int userValues) {
    constexpr std::size_t size = 64;
    const void* bytes = lua_newuserdatauv(state, size, userValues);
    lua_pushvalue(state, lua_upvalueindex(1));
    lua_setmetatable(state, -2);
    lua_pushinteger(state, 7);
    lua_setiuservalue(state, -2, userValues);
    auto* userdata = static_cast<Userdata*>(top(state).object);
    return top(state).tag == Tag::Userdata && userdata->userValueCount == userValues && userdata->size == size &&
           userdata->bytes(userValues) == bytes && userdata->metatable == lua_topointer(state, lua_upvalueindex(1)) &&
           (userValues == 0 || userdata->userValues()[userValues - 1].value.integer == 7);
}

bool knowsTables(lua_State* state) {
    lua_createtable(state, 5, 8);
    const auto& table = *static_cast<const Table*>(top(state).object);
    lua_pushstring(state, "method");
    const auto& key = *static_cast<const ShortString*>(top(state).object);
    lua_pushcfunction(state, lua_error);
    lua_rawset(state, -3);
    const Node* node = table.arraySize == 5 && table.nodeCountLog2 == 3 ? table.findInMainPosition(key) : nullptr;
    return node && node->tag == Tag::LightFunction && frameOf(state)->tag == Tag::Closure;
}

bool knowsElements(lua_State* state) {
    lua_createtable(state, 2, 2);
    const auto& table = *static_cast<const Table*>(top(state).object);
    lua_pushvalue(state, lua_upvalueindex(1));
    lua_setmetatable(state, -2);
    // A hash part of two nodes puts all integer keys in one chain.
    for (const lua_Integer key : {1, 2, 100, 101}) {
        lua_pushinteger(state, -key);
        lua_rawseti(state, -2, key);
    }
    return top(state).tag == Tag::Table && table.metatable == lua_topointer(state, lua_upvalueindex(1)) &&
           table.arraySize == 2 && table.nodeCountLog2 == 1 && table.nodes[0].chain == 1 && table.nodes[1].chain == 0 &&
           table.tags()[0] == Tag::Integer && table.tags()[1] == Tag::Integer && table.payloadAt(0).integer == -1 &&
           table.payloadAt(1).integer == -2;
}

/// Finds integer keys of all sizes and both signs, and sees that a removed entry counts as nil.
bool knowsIntegerKeys(lua_State* state) {
    lua_createtable(state, 1, 16);
    const auto& table = *static_cast<const Table*>(top(state).object);
    const std::initializer_list<lua_Integer> keys = {1000, 1015, 0x7FFFFFFF, 0x123456789AB, -77, LUA_MININTEGER + 5};
    for (const lua_Integer key : keys) {
        lua_pushinteger(state, key);
        lua_rawseti(state, -2, key);
    }
    for (const lua_Integer key : keys) {
        const Node* node = table.find(key);
        if (!node || node->tag != Tag::Integer || node->integer != key) return false;
        lua_pushnil(state);
        lua_rawseti(state, -2, key);
        if (!isNil(node->tag)) return false;
    }
    return isNil(table.tags()[0]);
}

/// Its upvalues are a table, the thread, and a third that keeps a read at a wrong offset inside the closure.
int inspect(lua_State* state) {
    const bool known = knowsStack(state) && knowsScalars(state) && knowsStrings(state) && knowsUserdata(state, 0) &&
                       knowsUserdata(state, 2) && knowsTables(state) && knowsElements(state) && knowsIntegerKeys(state);
    const auto* self = known ? static_cast<const Closure*>(frameOf(state)->object) : nullptr;
    layoutIsKnown = self && self->function == inspect &&
                    firstUpvalue(state) == lua_topointer(state, lua_upvalueindex(1)) &&
                    upvaluesOf(state)[1].object == state;
    return 0;
}

}  // namespace

void inspectLayout(lua_State* state) {
    if (layoutIsKnown || std::getenv("LUAGLUE_NO_SHORTCUTS")) return;  // NOLINT(concurrency-mt-unsafe): only read
    lua_newtable(state);
    lua_pushlightuserdata(state, state);
    lua_pushnil(state);
    lua_pushcclosure(state, inspect, 3);
    lua_call(state, 0, 0);
}

}  // namespace lua_glue::detail
