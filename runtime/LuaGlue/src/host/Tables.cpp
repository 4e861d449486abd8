// Reading and writing tables. Only what can allocate or run a metamethod pays for a protected call.

#include "host/Operation.hpp"
#include "objects/Forms.hpp"

#include <cstring>
#include <stdexcept>

namespace lua_glue::host {
namespace {

void requireTable(const Object& value) {
    if (value.content().type != Type::Table) fail("expected table, got %s", nameOf(value.content().type));
}

/// The entry of a recent key, if it is in the first place that Lua would look. Its value may be a kind of nil.
LUAGLUE_INLINE detail::Node* guessEntry(const Operation& operation, const Object& table, const Input& key) noexcept {
    if (key.kind != Input::Kind::Text || table.content().type != Type::Table) return nullptr;
    const detail::ShortString* text = operation.findKey(key);  // Only a direct store has recent keys.
    if (!text) return nullptr;
    const void* address = static_cast<const Cell*>(table.content().cell)->value.object;
    return const_cast<detail::Node*>(static_cast<const detail::Table*>(address)->firstGuess(*text));
}

/// Replaces one number with another, which the collector need not hear of.
LUAGLUE_INLINE bool overwriteNumber(detail::Node& entry, const Input& value) noexcept {
    using detail::Tag;
    if (entry.tag != Tag::Integer && entry.tag != Tag::Float) return false;
    if (value.kind != Input::Kind::Integer && value.kind != Input::Kind::Number) return false;
    entry.tag = value.kind == Input::Kind::Integer ? Tag::Integer : Tag::Float;
    std::memcpy(&entry.integer, &value.integer, sizeof entry.integer);
    return true;
}

/// Pushes `parent` and `key`, once it is clear that the one can be indexed.
void pushField(Operation& operation, const Object& parent, const Input& key, Access access) {
    const Type type = parent.content().type;
    if (type == Type::Nil || (access == Access::Raw && type != Type::Table)) {
        throw std::runtime_error(describeKey(key) + ": expected a table to look in, got " + nameOf(type));
    }
    operation.reserve();
    operation.push(parent);
    operation.pushKey(key);
}

LUAGLUE_NOINLINE Object lookUp(Operation& operation, const Object& parent, const Input& key, Access access) {
    lua_State* state = operation.state();
    pushField(operation, parent, key, access);
    if (parent.content().type == Type::Table) {
        lua_pushvalue(state, -1);
        if (lua_rawget(state, -3) != LUA_TNIL || access == Access::Raw || lua_getmetatable(state, -3) == 0) {
            return operation.capture(-1);
        }
        lua_pop(state, 2);
    }
    operation.protect(2, 1, [](lua_State* inner) { lua_gettable(inner, 1); });
    return operation.capture(-1);
}

LUAGLUE_NOINLINE void storeField(Operation& operation, const Object& parent, const Input& key, const Input& value,
                                 Access access) {
    lua_State* state = operation.state();
    pushField(operation, parent, key, access);
    operation.push(value);
    if (parent.content().type == Type::Table) {
        lua_pushvalue(state, -2);
        const bool exists = lua_rawget(state, -4) != LUA_TNIL;
        lua_pop(state, 1);
        if (exists) return lua_rawset(state, -3);
    }
    operation.protect(
        3, 0, [access](lua_State* inner) { access == Access::Raw ? lua_rawset(inner, 1) : lua_settable(inner, 1); });
}

}  // namespace

Object globalsOf(StateRef state) {
    return perform(state, [](Operation& operation) {
        operation.reserve();
        lua_pushglobaltable(operation.state());
        return operation.capture(-1);
    });
}

Object registryOf(StateRef state) {
    return perform(state, [](Operation& operation) { return operation.capture(LUA_REGISTRYINDEX); });
}

Object makeTable(StateRef state, int arraySize, int mapSize, Inputs entries) {
    if (arraySize < 0 || mapSize < 0) throw std::invalid_argument("a table's size cannot be negative");
    return perform(state, [&](Operation& operation) {
        operation.reserve();
        operation.protect(0, 1, [&](lua_State* inner) {
            lua_createtable(inner, arraySize, mapSize);
            for (const Input* entry = entries.begin(); entry != entries.end(); entry += 2) {
                operation.pushKey(entry[0]);
                operation.push(entry[1]);
                lua_rawset(inner, 1);
            }
        });
        return operation.capture(-1);
    });
}

Object getField(const Object& parent, const Input& key, Access access) {
    return perform(parent, [&](Operation& operation) {
        const detail::Node* entry = guessEntry(operation, parent, key);
        if (Content content; entry && operation.tryCapture(*entry, content)) return Object(content);
        return lookUp(operation, parent, key, access);
    });
}

void setField(const Object& parent, const Input& key, const Input& value, Access access) {
    perform(parent, [&](Operation& operation) {
        detail::Node* entry = guessEntry(operation, parent, key);
        if (!entry || !overwriteNumber(*entry, value)) storeField(operation, parent, key, value, access);
    });
}

Object getOrCreateField(const Object& parent, const Input& key) {
    return perform(parent, [&](Operation& operation) {
        pushField(operation, parent, key, Access::WithMetamethods);
        operation.protect(2, 1, [](lua_State* inner) {
            lua_pushvalue(inner, 2);
            if (lua_gettable(inner, 1) != LUA_TNIL) return;
            lua_newtable(inner);
            lua_pushvalue(inner, 2);
            lua_pushvalue(inner, -2);
            lua_settable(inner, 1);
        });
        return operation.capture(-1);
    });
}

void append(const Object& table, const Input& value) {
    perform(table, [&](Operation& operation) {
        requireTable(table);
        operation.reserve();
        operation.push(table);
        operation.push(value);
        operation.protect(
            2, 0, [](lua_State* inner) { lua_rawseti(inner, 1, static_cast<lua_Integer>(lua_rawlen(inner, 1) + 1)); });
    });
}

std::size_t rawLength(const Object& table) {
    return perform(table, [&](Operation& operation) {
        requireTable(table);
        operation.reserve();
        operation.push(table);
        return static_cast<std::size_t>(lua_rawlen(operation.state(), -1));
    });
}

bool advance(const Object& table, Object& key, Object& value) {
    return perform(table, [&](Operation& operation) {
        lua_State* state = operation.state();
        requireTable(table);
        operation.reserve();
        operation.push(table);
        operation.push(key);
        // lua_next raises only for a key that the table does not have, which the loop's body may have removed.
        bool isSafe = !key.valid();
        if (!isSafe) {
            isSafe = lua_rawget(state, -2) != LUA_TNIL;
            lua_pop(state, 1);
            operation.push(key);
        }
        bool hasEntry = false;
        if (isSafe) {
            hasEntry = lua_next(state, -2) != 0;
        } else {
            operation.protect(2, 2, [&](lua_State* inner) { hasEntry = lua_next(inner, 1) != 0; });
        }
        if (!hasEntry) return false;
        key = operation.capture(-2);
        value = operation.capture(-1);
        return true;
    });
}

Object metatableOf(const Object& value) {
    if (value.get_type() == Type::None) return {};
    return perform(value, [&](Operation& operation) {
        operation.reserve();
        operation.push(value);
        if (lua_getmetatable(operation.state(), -1) == 0) lua_pushnil(operation.state());
        return operation.capture(-1);
    });
}

void setMetatableOf(const Object& value, const Object& metatable) {
    perform(value, [&](Operation& operation) {
        // The metatable of any other value is that of its whole type, and a bound object is known by its metatable.
        operation.reserve();
        operation.push(value);
        const Type type = value.content().type;
        if ((type != Type::Table && type != Type::Userdata) || detail::formOf(operation.state(), -1)) {
            throw std::invalid_argument(
                "only a table, or a userdata that is no bound object, can be given a metatable");
        }
        operation.push(metatable);
        lua_setmetatable(operation.state(), -2);
    });
}

}  // namespace lua_glue::host
