#include "objects/ContainerViews.hpp"

#include <LuaGlue/Dispatch.hpp>

#include "objects/CopyComparison.hpp"
#include "objects/References.hpp"

namespace lua_glue::detail {
namespace {

RegistryKey viewMetatableKey;
/// The only key in a proxy table. Its value is the View userdata.
RegistryKey viewKey;

struct View {
    Field field;  ///< A copy, because a registered class moves its fields when it gains one.
    int receivers;
    int level;  ///< 1 for the field's container, 2 for an element of it that is a container itself, and so on.
    bool wasRead = false;  ///< The script has read from the copy, so what it writes may depend on the copy.

    [[nodiscard]] bool isNested() const noexcept { return level > 1; }
};

/// The user values of a View. ViewTable is the copy of the container. ViewSource is the field's object or, for a nested
/// view, the enclosing View, in which ViewKey is its key.
enum ViewValue : std::uint8_t { ViewTable = 1, ViewSource, ViewKey };

/// Raises an error in a late finalizer, since the closing state has freed the accessors of registered classes.
View& viewAt(lua_State* state, int index) {
    if (!World::find(state)) luaL_error(state, "the Lua state is closing");
    return *static_cast<View*>(lua_touserdata(state, index));
}

const char* pushName(lua_State* state, const Field& field) {
    return lua_pushlstring(state, field.name.data(), field.name.size());
}

/// Pushes the View of the proxy at `index`, or returns false if the value is not a proxy. A script can store anything
/// in a proxy with `rawset`, so the View is verified by its metatable.
bool pushViewOf(lua_State* state, int index) noexcept {
    if (!lua_istable(state, index)) return false;
    const int top = lua_gettop(state);
    bool isView = lua_rawgetp(state, index, &viewKey) == LUA_TUSERDATA && lua_getmetatable(state, -1) != 0;
    if (isView) {
        lua_rawgetp(state, LUA_REGISTRYINDEX, &viewMetatableKey);
        isView = lua_rawequal(state, -1, -2) != 0;
    }
    lua_settop(state, isView ? top + 1 : top);
    return isView;
}

/// Replaces the proxy at index 1 with its View.
void takeView(lua_State* state) {
    if (!pushViewOf(state, 1)) luaL_error(state, "this is no view of a container");
    lua_replace(state, 1);
}

int runAccessor(lua_State* state) {
    const auto* accessor = static_cast<const Overload*>(lua_touserdata(state, 1));
    lua_remove(state, 1);
    return dispatch(state, accessor);
}

/// Pushes a function and the arguments with which it runs `accessor` for the View at `index`. Returns the number of
/// arguments.
int pushAccessor(lua_State* state, int index, const Overload* accessor) {
    lua_pushcfunction(state, runAccessor);
    lua_pushlightuserdata(state, const_cast<Overload*>(accessor));
    if (viewAt(state, index).receivers == 0) return 1;
    bool isNested = true;
    for (lua_pushvalue(state, index); isNested; lua_remove(state, -2)) {
        isNested = viewAt(state, -1).isNested();
        lua_getiuservalue(state, -1, ViewSource);
    }
    return 2;
}

/// Reads the field again. Pushes the table of the whole field, and then the table inside it that the View at the
/// absolute `index` shows. Unless the view is nested, both are the same table.
void pushCurrentTables(lua_State* state, int index) {
    luaL_checkstack(state, LUA_MINSTACK, nullptr);
    const View& view = viewAt(state, index);
    if (view.isNested()) {
        lua_getiuservalue(state, index, ViewSource);
        pushCurrentTables(state, lua_gettop(state));
        lua_getiuservalue(state, index, ViewKey);
        lua_rawget(state, -2);
        lua_remove(state, -2);
        lua_remove(state, -3);
    } else {
        lua_call(state, pushAccessor(state, index, view.field.get), 1);
        lua_pushvalue(state, -1);
    }
    if (!lua_istable(state, -1)) luaL_error(state, "this part of '%s' no longer exists", pushName(state, view.field));
}

void pushViewMetatable(lua_State* state);

/// Replaces the table on top of the stack with a proxy. Returns false for any other value, and for a table with a
/// metatable, which a codec made as an object. The view's source is at index 1, and a nested view's key at index 2.
bool wrapTable(lua_State* state, const View& view) {
    if (!lua_istable(state, -1)) return false;
    if (lua_getmetatable(state, -1) != 0) {
        lua_pop(state, 1);
        return false;
    }
    const int table = lua_gettop(state);
    lua_createtable(state, 0, 1);
    new (lua_newuserdatauv(state, sizeof(View), ViewKey)) View(view);
    const auto keep = [&](int index, ViewValue place) {
        lua_pushvalue(state, index);
        lua_setiuservalue(state, -2, place);
    };
    keep(table, ViewTable);
    if (view.isNested() || view.receivers != 0) keep(1, ViewSource);
    if (view.isNested()) keep(2, ViewKey);
    for (const int index : {table + 1, table + 2}) {
        pushViewMetatable(state);
        lua_setmetatable(state, index);
    }
    lua_rawsetp(state, -2, &viewKey);
    lua_replace(state, table);
    return true;
}

/// If the value on top of the stack is a copy of an element, makes it read-only, since a write to the copy would be
/// lost.
void makeCopyReadOnly(lua_State* state, const Field& field) {
    const Resolved copy = resolve(state, -1);
    if (!copy.object) return;
    if (copy.form->storage == Storage::Bare) return makeUncachedAlias(state, copy.form->id, true, copy.object);
    if (copy.form->storage != Storage::Owner || field.elements == Elements::Pointers) return;
    copy.control->flags |= Control::Const;
    makeReference(state, copy.form->id, true, {{copy.object, copy.control}});
}

/// Prepares the value on top of the stack for the script: a table becomes the proxy of `view`, and a copied object
/// becomes read-only.
void wrapCopy(lua_State* state, const View& view) {
    if (view.level == view.field.handleLevel || wrapTable(state, view)) return;
    raisingExceptions(state, view.field.get->signature, [&] {
        makeCopyReadOnly(state, view.field);
        return 0;
    });
}

/// `wrapCopy` for an element. The View is at index 1, and the element's key at index 2.
void wrapElement(lua_State* state) {
    const View& view = viewAt(state, 1);
    wrapCopy(state, {view.field, view.receivers, view.level + 1});
}

/// Pushes the copy that the View at index 1 holds, for the script to read from.
void pushCopyToRead(lua_State* state) {
    viewAt(state, 1).wasRead = true;
    lua_getiuservalue(state, 1, ViewTable);
}

int getViewElement(lua_State* state) {
    takeView(state);
    pushCopyToRead(state);
    lua_pushvalue(state, 2);
    lua_rawget(state, -2);
    wrapElement(state);
    return 1;
}

// Reads the field again before writing, so that an old view does not revert changes that were made since its creation.
// `table.insert` and the like compute their writes from what they read, so a view that was read must still be current.
int setViewElement(lua_State* state) {
    takeView(state);
    const Field& field = viewAt(state, 1).field;
    if (!field.set) return luaL_error(state, "the elements of '%s' are read-only", pushName(state, field));
    if (field.elements == Elements::Keys) {
        return luaL_error(state, "the elements of the set '%s' cannot be replaced; assign a table",
                          pushName(state, field));
    }
    pushCurrentTables(state, 1);
    lua_getiuservalue(state, 1, ViewTable);
    if (viewAt(state, 1).wasRead && copiesDiffer(state)) {
        return luaL_error(state, "'%s' has changed since this copy of it was read; read the field again",
                          pushName(state, field));
    }
    lua_pop(state, 1);
    lua_pushvalue(state, 2);
    lua_pushvalue(state, 3);
    lua_rawset(state, 5);
    const int arguments = pushAccessor(state, 1, field.set);
    lua_pushvalue(state, 4);
    lua_call(state, arguments + 1, 0);

    // Reads the element back into the view, because the setter may have converted it.
    lua_getiuservalue(state, 1, ViewTable);
    const int table = lua_gettop(state);
    pushCurrentTables(state, 1);
    lua_pushvalue(state, 2);
    lua_pushvalue(state, 2);
    lua_rawget(state, -3);
    lua_rawset(state, table);
    return 0;
}

int getViewLength(lua_State* state) {
    takeView(state);
    pushCopyToRead(state);
    lua_pushinteger(state, static_cast<lua_Integer>(lua_rawlen(state, -1)));
    return 1;
}

/// The iterator that `pairs` returns. Upvalue 1 is the View.
int nextViewEntry(lua_State* state) {
    lua_settop(state, 2);
    lua_copy(state, lua_upvalueindex(1), 1);
    pushCopyToRead(state);
    lua_pushvalue(state, 2);
    if (lua_next(state, 3) == 0) return 0;
    lua_copy(state, 4, 2);
    wrapElement(state);
    return 2;
}

int listViewEntries(lua_State* state) {
    takeView(state);
    lua_settop(state, 1);
    lua_pushcclosure(state, nextViewEntry, 1);
    return 1;
}

void pushViewMetatable(lua_State* state) {
    if (lua_rawgetp(state, LUA_REGISTRYINDEX, &viewMetatableKey) == LUA_TTABLE) return;
    lua_pop(state, 1);
    constexpr luaL_Reg metamethods[] = {{"__index", getViewElement},
                                        {"__newindex", setViewElement},
                                        {"__len", getViewLength},
                                        {"__pairs", listViewEntries},
                                        {nullptr, nullptr}};
    luaL_newlib(state, metamethods);
    lua_pushliteral(state, "container");
    lua_setfield(state, -2, "__metatable");
    lua_pushvalue(state, -1);
    lua_rawsetp(state, LUA_REGISTRYINDEX, &viewMetatableKey);
}

}  // namespace

void makeView(lua_State* state, const Field& field, int receivers) { wrapCopy(state, {field, receivers, 1}); }

void unwrapView(lua_State* state, int index) noexcept {
    // A proxy is a table with a metatable.
    const Value* value = peek(state, index);
    if (value && (value->tag != Tag::Table || !static_cast<const Table*>(value->object)->metatable)) return;
    index = lua_absindex(state, index);
    if (!lua_istable(state, index) || lua_checkstack(state, 3) == 0 || !pushViewOf(state, index)) return;
    lua_getiuservalue(state, -1, ViewTable);
    lua_replace(state, index);
    lua_pop(state, 1);
}

}  // namespace lua_glue::detail
