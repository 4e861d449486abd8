#pragma once

// Templates that build the tables of Descriptors.hpp from C++ types, at compile time. Generated code includes this
// header.

#include <LuaGlue/Buffers.hpp>
#include <LuaGlue/Dispatch.hpp>
#include <LuaGlue/Explanation.hpp>
#include <LuaGlue/FieldAccess.hpp>
#include <LuaGlue/Module.hpp>
#include <LuaGlue/Parameters.hpp>
#include <LuaGlue/Rounded.hpp>
#include <LuaGlue/TypeName.hpp>

#include <initializer_list>
#include <iterator>
#include <utility>

namespace lua_glue {

/// One field of a class that a script may write as a plain table, such as `x` in `{x = 1, y = 2}`.
struct PlainField {
    const char* name;
    Matcher check;
    void (*assign)(lua_State* state, int index, void* object);  ///< Reads the Lua value at `index` into the field.
    /// The fast path of both functions above; it only checks if `object` is null. False means that it cannot tell.
    bool (*assignInPlace)(detail::Tag tag, const detail::Payload& payload, void* object);
    bool optional;  ///< The table may omit the field.
};

/// Formats a class name and its components for `tostring`, as in "Point(1.5, 2)".
LUAGLUE_API std::string describe(const char* name, std::initializer_list<double> components);
LUAGLUE_API std::string describe(const char* name, const float* components, std::size_t count);

/// Implements `__pairs` for the sequence at stack index 1: pushes an iterator over its elements, counted from 0, with
/// the iterator's state and first control value. Returns 3.
LUAGLUE_API int pushElementIterator(lua_State* state) noexcept;

namespace detail {

/// Accepts only `{}`.
LUAGLUE_API Match matchEmptyTable(lua_State* state, int index, Why* why);
/// Accepts a table that gives `fields` by name or in order, and has no other key.
LUAGLUE_API Match matchPlain(lua_State* state, int index, List<PlainField> fields, Why* why);
/// Assigns the entries of a table that has passed `matchPlain` to the fields of `object`.
LUAGLUE_API void readPlain(lua_State* state, int index, List<PlainField> fields, void* object);

/// The virtual functions of `T` that scripts implement. Empty unless `T` is a generated subclass.
template <class T, class Type, auto Pointer>
bool assignInPlace([[maybe_unused]] Tag tag, [[maybe_unused]] const Payload& payload, [[maybe_unused]] void* object) {
    if constexpr (ReadableInPlace<Type>) {
        auto value = Unwrapped<Type>();
        if (readInPlace<Type>(tag, payload, value) == Match::None) return false;
        if (object) static_cast<T*>(object)->*Pointer = value;
        return true;
    } else {
        return false;
    }
}

/// Assigns one entry of a table to field `I`, unless an earlier entry has, as the bits of `given` record.
template <const auto& Fields, std::size_t I>
LUAGLUE_INLINE bool takeEntry(Tag tag, const Payload& payload, void* object, std::uint64_t& given) {
    constexpr std::uint64_t bit = std::uint64_t{1} << I;
    constexpr auto assign = Fields[I].assignInPlace;
    return (std::exchange(given, given | bit) & bit) == 0 && assign(tag, payload, object);
}

template <const auto& Fields, std::size_t... I>
LUAGLUE_INLINE bool takeEntries(const Table& table, void* object, std::index_sequence<I...> /*fields*/) {
    std::uint64_t given = 0;
    // The hash part first, where `position` stands for no field, and then the array part.
    for (std::size_t step = 0, nodeCount = table.nodeCount(); step < nodeCount + table.arraySize; ++step) {
        const Node* node = step < nodeCount ? &table.nodes[step] : nullptr;
        std::size_t position = step - nodeCount;
        const Tag tag = node ? node->tag : table.tags()[position];
        if (isNil(tag)) continue;
        const Payload& payload = node ? node->payload : table.payloadAt(position);
        if (node && node->keyTag == Tag::ShortString) {
            const auto& key = *static_cast<const ShortString*>(node->key);
            static_cast<void>(((key.equals(Fields[I].name) && (position = I, true)) || ...));
        }
        if (!((position == I && takeEntry<Fields, I>(tag, payload, object, given)) || ...)) return false;
    }
    return ((Fields[I].optional || ((given >> I) & 1U) != 0) && ...);
}

/// The fast path of `matchPlain`, if `object` is null, and otherwise of `readPlain`. False means that it cannot tell.
template <const auto& Fields>
LUAGLUE_NOINLINE bool readPlainInPlace(const Table* table, void* object) {
    return table && takeEntries<Fields>(*table, object, std::make_index_sequence<std::size(Fields)>());
}

template <const auto& Fields>
void readFields(lua_State* state, int index, void* object) {
    if (!readPlainInPlace<Fields>(peekTable(state, index), object)) readPlain(state, index, Fields, object);
}

template <class T>
constexpr List<Virtual> virtualsOf() {
    if constexpr (Implemented<T>) {
        return T::luaVirtuals;
    } else {
        return {};
    }
}

/// Converts a Lua value to `T` through the implicit constructor `T(From)`. As in C++, only one user-defined conversion
/// applies, so the value must itself be a `From`.
template <class T, class From>
struct Implicit {
    using Source = std::remove_cv_t<std::remove_pointer_t<std::remove_reference_t<From>>>;

    static Match check(lua_State* state, int index, Why* /*why*/) {
        if constexpr (BoundClass<Source>) {
            return object(state, index) ? Match::Implicit : Match::None;
        } else {
            const Match match = lua_glue::check<std::remove_cvref_t<From>>(state, index);
            if (match > Match::Numeric) return Match::None;
            return match == Match::Exact ? Match::Implicit : Match::Loose;
        }
    }

    static void construct(lua_State* state, int index, void* storage) {
        if constexpr (!BoundClass<Source>) {
            ::new (storage) T(readUnwrapped<std::remove_cvref_t<From>>(state, index));
        } else if constexpr (std::is_pointer_v<From>) {
            ::new (storage) T(static_cast<From>(object(state, index)));
        } else {
            ::new (storage) T(static_cast<From>(*object(state, index)));
        }
    }

    static constexpr Conversion describe() {
        Conversion conversion = conversionTo<T>(check, construct);
        if constexpr (BoundClass<Source>) {
            conversion.source = Bound<Source>::id;
            if constexpr (Bound<Source>::isValue && !std::is_pointer_v<From> && std::is_trivially_destructible_v<T>) {
                conversion.constructInPlace = [](const Value& value, void* storage) {
                    ::new (storage)
                        T(static_cast<From>(*static_cast<Source*>(memoryOf(value, Bound<Source>::nestedCount))));
                    return true;
                };
            }
        }
        return conversion;
    }

    static Source* object(lua_State* state, int index) {
        return static_cast<Source*>(toObject(state, index, Bound<Source>::id, parameter<From>.writable, nullptr));
    }
};

/// Describes a conversion that accepts nothing but tables.
template <class T>
constexpr Conversion tableTo(Matcher check, void (*construct)(lua_State*, int, void*),
                             bool (*constructInPlace)(const Value&, void*) = nullptr) {
    Conversion conversion = conversionTo<T>(check, construct);
    conversion.needsTable = true;
    if (std::is_trivially_destructible_v<T>) conversion.constructInPlace = constructInPlace;
    return conversion;
}

}  // namespace detail

/// The descriptors of a parameter list, for `Overload::parameters`.
template <class... T>
inline constexpr Parameter parameters[] = {detail::parameter<T>...};

/// Describes `Parent` as a base class of `Derived`, for `Class::bases`.
template <class Derived, class Parent>
inline constexpr Base baseOf = {Bound<Parent>::id, detail::upcast<Derived, Parent>,
                                detail::downcastFrom<Derived, Parent>(), detail::destroyerThrough<Derived, Parent>(),
                                detail::virtualsOf<Derived>()};

/// Describes the implicit constructor `T(From)`, for `Class::conversions`.
template <class T, class From>
inline constexpr Conversion implicitFrom = detail::Implicit<T, From>::describe();

/// Describes the data member `Pointer` of `T`, whose value is read as a `Type`.
template <class T, class Type, auto Pointer>
constexpr PlainField plainField(const char* name, bool optional) {
    return {name, check<Type>,
            [](lua_State* state, int index, void* object) {
                static_cast<T*>(object)->*Pointer = detail::readUnwrapped<Type>(state, index);
            },
            detail::assignInPlace<T, Type, Pointer>, optional};
}

/// Describes the conversion of a plain table to a `T`. It constructs `T(Required{}...)`, and then assigns the `Fields`
/// that the table gives.
template <class T, const auto& Fields, class... Required>
inline constexpr Conversion fromPlainTable = detail::tableTo<T>(
    [](lua_State* state, int index, Why* why) {
        if (detail::readPlainInPlace<Fields>(detail::peekTable(state, index), nullptr)) return Match::Table;
        return detail::matchPlain(state, index, Fields, why);
    },
    [](lua_State* state, int index, void* storage) {
        if constexpr (std::is_trivially_destructible_v<T>) {
            detail::readFields<Fields>(state, index, ::new (storage) T(Required{}...));
        } else {
            T object = T();  // A local, because nothing would destroy an object in `storage` if reading threw.
            detail::readFields<Fields>(state, index, std::addressof(object));
            ::new (storage) T(std::move(object));
        }
    },
    [](const detail::Value& table, void* storage) {
        return detail::readPlainInPlace<Fields>(static_cast<const detail::Table*>(table.object),
                                                ::new (storage) T(Required{}...));
    });

/// Describes the conversion of `{}` to a default-constructed `T`, as in C++.
template <class T>
inline constexpr Conversion fromEmptyTable = detail::tableTo<T>(
    detail::matchEmptyTable, [](lua_State* /*state*/, int /*index*/, void* storage) { ::new (storage) T(); });

/// A variable of its own, so that hashing the name does not count against the compiler's step limit for `Unit::types`.
template <class T>
inline constexpr TypeId keyOfBoundType = detail::keyOfName(TypeName<T>());

/// Describes the bound class or enum `T`, for `Unit::types`.
template <class T>
constexpr NamedType namedType() {
    constexpr TypeId key = keyOfBoundType<T>;
    if constexpr (BoundClass<T>) {
        return {.key = key, .id = Bound<T>::id, .nestedCount = Bound<T>::nestedCount};
    } else if constexpr (detail::Ranged<T>) {
        return {key, 0, Codec<T>::check};
    } else {
        return {key, 0, Codec<T>::check, Codec<T>::offset};
    }
}

/// The `Direct` constant for a field of type `T`. It is `Direct::No` unless `T` is a scalar with a fast path.
template <class T>
constexpr Direct directAccess() {
    if constexpr (std::is_same_v<T, float>) return Direct::Float;
    if constexpr (std::is_same_v<T, std::int32_t>) return Direct::Int32;
    if constexpr (std::is_same_v<T, std::uint32_t>) return Direct::UInt32;
    if constexpr (std::is_same_v<T, std::uint8_t>) return Direct::UInt8;
    if constexpr (std::is_same_v<T, bool>) return Direct::Boolean;
    return Direct::No;
}

/// The fast `__index` and `__newindex` metamethods of the value class `T`, for `Class::access`.
template <class T, const auto& Fields>
inline constexpr ValueAccess valueAccess = {
    detail::FieldAccess<Fields, Bound<T>::nestedCount, detail::Storage::Bare>::get,
    detail::FieldAccess<Fields, Bound<T>::nestedCount, detail::Storage::Bare>::set,
    detail::FieldAccess<Fields, Bound<T>::nestedCount, detail::Storage::Alias>::get,
    detail::FieldAccess<Fields, Bound<T>::nestedCount, detail::Storage::Alias>::set};

}  // namespace lua_glue
