#pragma once

// The fast paths of `__index` and `__newindex` for value classes. They compare the key with each field's name in
// unrolled code, and fall back on the general metamethods for anything else.

#include <LuaGlue/Dispatch.hpp>

#include <iterator>
#include <tuple>
#include <utility>

namespace lua_glue::detail {

/// The general `__index` and `__newindex` of bound classes.
LUAGLUE_API int getAnyField(lua_State* state);
LUAGLUE_API int setAnyField(lua_State* state);
/// Pushes an alias of the nested value at `address`, inside the value at index 1. A bare parent caches the alias in a
/// user value. Returns 1.
LUAGLUE_API int pushNested(lua_State* state, const Field& field, void* address, Storage parent);
/// Implements `__newindex` for a nested value of a bare value, as in `vertex.position = point`.
LUAGLUE_API int setNested(lua_State* state, const Field& field);

/// The C++ type of a scalar field with the given direct access.
template <Direct direct>
using Scalar = std::tuple_element_t<static_cast<std::size_t>(direct) - 1,
                                    std::tuple<float, std::int32_t, std::uint32_t, std::uint8_t, bool>>;

/// The metamethods for userdata with the given `storage`, of a class that has `Fields`.
template <const auto& Fields, int NestedCount, Storage storage>
struct FieldAccess {
    static int get(lua_State* state) { return getAmong(state, std::make_index_sequence<std::size(Fields)>()); }
    static int set(lua_State* state) { return setAmong(state, std::make_index_sequence<std::size(Fields)>()); }

private:
    template <std::size_t I>
    LUAGLUE_INLINE static void* addressIn(const Value& self) noexcept {
        void* object = storage == Storage::Bare ? memoryOf(self, NestedCount) : *static_cast<void**>(memoryOf(self));
        return static_cast<char*>(object) + Fields[I].offset;
    }

    template <std::size_t I>
    LUAGLUE_INLINE static int getOne(lua_State* state, const Value& self) {
        constexpr Direct direct = Fields[I].direct;
        if constexpr (direct == Direct::No && Fields[I].elements == Elements::None &&
                      (Fields[I].get->flags & Overload::Simple) != 0) {
            return exact<Kind::Value>(state, Fields[I].get, *Fields[I].get);
        } else if constexpr (direct == Direct::No) {
            return Fields[I].elements == Elements::None ? dispatch(state, Fields[I].get, 1) : getAnyField(state);
        } else if constexpr (direct != Direct::Nested) {
            Call(state, 1, Call::Mode::FastPath).push(*static_cast<Scalar<direct>*>(addressIn<I>(self)));
            return 1;
        } else {
            if constexpr (storage == Storage::Bare) {
                const Value& kept = static_cast<Userdata*>(self.object)->userValues()[Fields[I].cache - 1].value;
                if (kept.tag == Tag::Userdata && !static_cast<AliasData*>(memoryOf(kept))->isOverwritten) [[likely]] {
                    pushCopy(state, kept);
                    return 1;
                }
            }
            return pushNested(state, Fields[I], addressIn<I>(self), storage);
        }
    }

    template <std::size_t I>
    LUAGLUE_INLINE static int setOne(lua_State* state, const Value* frame) {
        constexpr Direct direct = Fields[I].direct;
        if constexpr (direct == Direct::Nested && storage == Storage::Bare) {
            return setNested(state, Fields[I]);
        } else if constexpr (direct == Direct::No || direct == Direct::Nested) {
            return setAnyField(state);
        } else {
            constexpr Parameter value = Fields[I].set->parameters[1];
            Call call(state, 1, Call::Mode::FastPath);
            if (LUAGLUE_RARELY(!decodeExact<value.kind>(frame[3], value, call.slot(1)))) return setAnyField(state);
            *static_cast<Scalar<direct>*>(addressIn<I>(frame[1])) = call.arg<Scalar<direct>>(1);
            return 0;
        }
    }

    template <std::size_t... I>
    LUAGLUE_INLINE static int getAmong(lua_State* state, std::index_sequence<I...> /*fields*/) {
        const Value* frame = frameOf(state);
        if (LUAGLUE_RARELY(frame[2].tag != Tag::ShortString)) return getAnyField(state);
        const auto& key = *static_cast<const ShortString*>(frame[2].object);
        int results = 0;
        const bool isField = ((key.equals(Fields[I].name) && (results = getOne<I>(state, frame[1]), true)) || ...);
        if (isField) return results;
        const Node* method = static_cast<const Table*>(firstUpvalue(state))->findInMainPosition(key);
        const bool isFunction = method && (method->tag == Tag::LightFunction || method->tag == Tag::Closure);
        if (LUAGLUE_RARELY(!isFunction)) return getAnyField(state);
        pushCopy(state, *method);
        return 1;
    }

    template <std::size_t... I>
    LUAGLUE_INLINE static int setAmong(lua_State* state, std::index_sequence<I...> /*fields*/) {
        const Value* frame = frameOf(state);
        if (LUAGLUE_RARELY(frame[2].tag != Tag::ShortString)) return setAnyField(state);
        const auto& key = *static_cast<const ShortString*>(frame[2].object);
        int results = 0;
        const bool isField = ((key.equals(Fields[I].name) && (results = setOne<I>(state, frame), true)) || ...);
        if (isField) return results;
        return setAnyField(state);
    }
};

}  // namespace lua_glue::detail
