// An iterator that calls a method repeatedly, until the method returns nil.

#include <LuaGlue/Call.hpp>

namespace lua_glue {
namespace {

/// The upvalues are the object and the method's name.
int callMethodAgain(lua_State* state) {
    lua_pushvalue(state, lua_upvalueindex(2));
    lua_gettable(state, lua_upvalueindex(1));
    lua_pushvalue(state, lua_upvalueindex(1));
    lua_call(state, 1, 1);
    return 1;
}

}  // namespace

void pushIterator(Call& call, const char* method) {
    lua_pushvalue(call.state(), 1);
    protect(call.state(), 1, 1, [&](lua_State* inner) {
        lua_pushstring(inner, method);
        lua_pushcclosure(inner, callMethodAgain, 2);
    });
}

}  // namespace lua_glue
