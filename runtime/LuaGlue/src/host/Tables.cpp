// Reads and writes tables. A protected call is used only where an access may allocate or run a metamethod.

#include <LuaGlue/Values/Conversions.hpp>

#include "host/Operation.hpp"
#include "objects/Forms.hpp"

#include <cstring>
#include <stdexcept>

namespace lua_glue {
namespace host {
namespace {

void requireTable(const Object& value) {
    if (value.content().type != Type::Table) fail("expected table, got %s", nameOf(value.content().type));
}

/// The fast path of a lookup: the table's hash entry for a cached string key, whose value may be nil. Returns null if
/// there is none, or this thread does not already hold the VM.
LUAGLUE_INLINE detail::Node* findEntry(const Object& table, const Input& key) noexcept {
    const Content& content = table.content();
    if (key.kind != Input::Kind::Text || content.type != Type::Table) return nullptr;
    Store& store = storeOf(content.state);
    if (!store.isHeld() || !content.state.isLive()) return nullptr;
    const detail::ShortString* text = findKey(store, key);  // Keys are cached only if Lua's layout is known.
    if (!text) return nullptr;
    const auto* layout = static_cast<const detail::Table*>(static_cast<const Cell*>(content.cell)->value.object);
    return const_cast<detail::Node*>(layout->find(*text));
}

bool isNumber(detail::Tag tag) noexcept { return tag == detail::Tag::Integer || tag == detail::Tag::Float; }

/// Pushes `parent` and `key`. Throws if `parent` is nil, or if raw access is requested and it is not a table.
void pushField(Operation& operation, const Object& parent, const Input& key, Access access) {
    const Type type = parent.content().type;
    if (type == Type::Nil || (access == Access::Raw && type != Type::Table)) {
        throw std::runtime_error(describeKey(key) + ": expected a table to look in, got " + nameOf(type));
    }
    operation.reserve();
    operation.push(parent);
    operation.pushKey(key);
}

LUAGLUE_NOINLINE Object lookUp(const Object& parent, const Input& key, Access access) {
    return perform(parent, [&](Operation& operation) {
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
    });
}

LUAGLUE_NOINLINE lua_Number lookUpNumber(const Object& parent, const Input& key, Access access) {
    return converted<lua_Number>(lookUp(parent, key, access), &key);
}

LUAGLUE_NOINLINE void storeField(const Object& parent, const Input& key, const Input& value, Access access) {
    perform(parent, [&](Operation& operation) {
        lua_State* state = operation.state();
        pushField(operation, parent, key, access);
        operation.push(value);
        if (parent.content().type == Type::Table) {
            lua_pushvalue(state, -2);
            const bool exists = lua_rawget(state, -4) != LUA_TNIL;
            lua_pop(state, 1);
            if (exists) return lua_rawset(state, -3);
        }
        operation.protect(3, 0, [access](lua_State* inner) {
            access == Access::Raw ? lua_rawset(inner, 1) : lua_settable(inner, 1);
        });
    });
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

Table makeTable(StateRef state, int arraySize, int mapSize, Inputs entries) {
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
        Table table;
        operation.recapture(table, operation.state(), -1);
        return table;
    });
}

Object getField(const Object& parent, const Input& key, Access access) {
    const detail::Node* entry = findEntry(parent, key);
    if (!entry || !isNumber(entry->tag)) return lookUp(parent, key, access);
    return Object(Content{parent.content().state, Type::Number, entry->tag == detail::Tag::Integer, {entry->integer}});
}

lua_Number getNumberField(const Object& parent, const Input& key, Access access) {
    const detail::Node* entry = findEntry(parent, key);
    if (!entry || !isNumber(entry->tag)) return lookUpNumber(parent, key, access);
    if (entry->tag == detail::Tag::Integer) return static_cast<lua_Number>(entry->integer);
    lua_Number number = 0;
    std::memcpy(&number, &entry->integer, sizeof number);
    return number;
}

void setField(const Object& parent, const Input& key, const Input& value, Access access) {
    const bool isInteger = value.kind == Input::Kind::Integer;
    detail::Node* entry = isInteger || value.kind == Input::Kind::Number ? findEntry(parent, key) : nullptr;
    if (!entry || !isNumber(entry->tag)) return storeField(parent, key, value, access);
    // Replacing a number with a number needs no write barrier.
    entry->tag = isInteger ? detail::Tag::Integer : detail::Tag::Float;
    std::memcpy(&entry->integer, &value.integer, sizeof entry->integer);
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
        // lua_next raises an error only for a key that is not in the table, which the loop's body may have removed.
        // Only that case needs a protected call.
        bool isSafe = !key.valid();
        if (!isSafe) {
            isSafe = lua_rawget(state, -2) != LUA_TNIL;
            operation.popTo(operation.top() - 1);
            operation.push(key);
        }
        bool hasEntry = false;
        if (isSafe) {
            hasEntry = lua_next(state, -2) != 0;
        } else {
            operation.protect(2, 2, [&](lua_State* inner) { hasEntry = lua_next(inner, 1) != 0; });
        }
        if (!hasEntry) return false;
        operation.recapture(key, state, -2);
        operation.recapture(value, state, -1);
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
        // Other types share one metatable for the whole type, and LuaGlue identifies a bound object by its metatable.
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

}  // namespace host

FieldRef::FieldRef(Object parent, const host::Input& key)
    : parent_(std::move(parent)), isNamed_(key.kind == host::Input::Kind::Text) {
    if (!isNamed_) {
        key_ = host::makeObject(parent_.content().state, key);
    } else if (key.size != 0) {
        name_.assign(static_cast<const char*>(key.data), key.size);
    }
}

FieldRef::~FieldRef() = default;

host::Input FieldRef::key() const noexcept { return isNamed_ ? host::input(name_) : host::input(key_); }

Object FieldRef::object() const { return host::getField(parent_, key(), access); }

}  // namespace lua_glue
