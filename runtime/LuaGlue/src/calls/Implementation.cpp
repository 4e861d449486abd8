#include <LuaGlue/Implementation.hpp>

namespace lua_glue {
namespace {

constexpr int selfKey = 0;

/// Pushes the function for `wanted` from the table or lone function at index 1, or nil. May raise or throw.
void pushMethod(lua_State* state, const Virtual& wanted) {
    if (lua_isfunction(state, 1)) return wanted.required ? lua_pushvalue(state, 1) : lua_pushnil(state);
    const int type = lua_getfield(state, 1, wanted.name);
    if (type == LUA_TFUNCTION || (type == LUA_TNIL && !wanted.required)) return;
    fail("the method %s must be a function, got %s", wanted.name, lua_typename(state, type));
}

}  // namespace

int Method::prepare(lua_State* state) const noexcept {
    lua_rawgeti(state, 1, position_);
    if (lua_rawgeti(state, 1, selfKey) == LUA_TTABLE) return 1;
    lua_pop(state, 1);
    return 0;
}

Match Implementation::check(lua_State* state, int index, List<Virtual> virtuals, Why* why) noexcept {
    const auto isRequired = [](const Virtual& method) { return method.required; };
    const bool takesFunction = std::count_if(virtuals.begin(), virtuals.end(), isRequired) == 1;
    if (lua_istable(state, index) || (takesFunction && lua_isfunction(state, index))) return Match::Exact;
    return expected(why, takesFunction ? "function or table of methods" : "table of methods", state, index);
}

Implementation::Implementation(lua_State* state, int index, List<Virtual> virtuals, const char* label) {
    methods_.reserve(virtuals.size);
    reserveStack(state, 1);
    lua_pushvalue(state, index);
    protect(state, 1, 1, [&](lua_State* inner) {
        lua_createtable(inner, static_cast<int>(virtuals.size), 1);
        lua_pushvalue(inner, 1);
        lua_rawseti(inner, 2, selfKey);
        for (const Virtual& wanted : virtuals) {
            pushMethod(inner, wanted);
            Method& method = methods_.emplace_back();
            method.name_ = wanted.name;
            if (!lua_isnil(inner, -1)) method.position_ = static_cast<int>(methods_.size());
            lua_rawseti(inner, 2, static_cast<lua_Integer>(methods_.size()));
        }
    });
    const std::shared_ptr<Callback> kit = Callback::hold(state, -1, label);
    lua_pop(state, 1);
    for (Method& method : methods_) {
        if (method.position_ != 0) method.kit_ = kit;
    }
}

Method Implementation::named(std::string_view name) const {
    const auto isNamed = [name](const Method& method) { return method.name_ == name; };
    const auto found = std::find_if(methods_.begin(), methods_.end(), isNamed);
    return found == methods_.end() ? Method{} : *found;
}

}  // namespace lua_glue
