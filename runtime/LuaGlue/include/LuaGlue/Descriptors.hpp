#pragma once

// The constant tables by which generated code describes an API to the compiled runtime.

#include <LuaGlue/Match.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace lua_glue {

class Call;

namespace detail {
struct Value;
}

/// Identifies a class by a hash of its qualified name, which is the same in every shared library and needs no RTTI.
/// Opening a module fails if two names collide.
using TypeId = std::uint64_t;

/// The FNV-1a hash of `qualifiedName`. Pass an earlier result as `hash` to continue it.
constexpr TypeId typeIdOf(std::string_view qualifiedName, TypeId hash = 0xcbf29ce484222325U) noexcept {
    for (const char letter : qualifiedName) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3U;
    return hash;
}

/// A view of a constant array.
template <class T>
struct List {
    const T* items = nullptr;
    std::size_t size = 0;

    constexpr List() = default;
    template <std::size_t N>
    constexpr List(const T (&array)[N]) : items(array), size(N) {}  // NOLINT(google-explicit-constructor)

    [[nodiscard]] constexpr const T* begin() const noexcept { return items; }
    [[nodiscard]] constexpr const T* end() const noexcept { return items + size; }
};

/// Describes how to construct a temporary C++ object from a Lua value.
struct Conversion {
    Matcher check;
    void (*construct)(lua_State* state, int index, void* storage);
    void (*destruct)(void* object);  ///< Null if the type is trivially destructible.
    std::uint32_t size;
    std::uint32_t alignment;
    TypeId source = 0;        ///< If set, only objects of this class convert, so `check` need not run on other values.
    bool needsTable = false;  ///< Only tables convert.
    /// The fast path of `check` and `construct` together, for a table or for a bare value of the class `source`. False
    /// means that it cannot tell. Null unless the result is trivially destructible.
    bool (*constructInPlace)(const detail::Value& value, void* storage) = nullptr;
};

/// How `dispatch` decodes an argument. Value is a value class, Object is any other bound class, and Custom goes through
/// a codec.
enum class Kind : std::uint8_t { Boolean, Integer, Number, Value, Object, Custom };

/// Describes one parameter of an overload. Parameters.hpp derives it from the C++ type.
struct Parameter {
    Kind kind;
    bool writable = false;         ///< A non-const reference or pointer to a bound class.
    bool nullable = false;         ///< A pointer to a bound class, which accepts nil.
    std::uint8_t nestedCount = 0;  ///< For Kind::Value: see BoundValue.
    bool wraps = false;            ///< For Kind::Integer: see IntegerCodec::wraps.
    TypeId id = 0;                 ///< For Kind::Value and Kind::Object: the class.
    lua_Integer low = 0;           ///< For Kind::Integer: the accepted range, with `high`.
    lua_Integer high = 0;
    const Conversion* conversion = nullptr;  ///< For Kind::Custom.
    bool rounds = false;                     ///< For Kind::Integer: see Rounded.
    bool isText = false;                     ///< For Kind::Custom: a string parameter, which also accepts a number.
};

/// The most parameters that a bound function can have, including its receiver.
inline constexpr int maxArguments = 24;

/// One signature of a function, with a fixed number of arguments. A function is an array of overloads, with one entry
/// for each default argument that may be omitted.
struct Overload {
    enum Flags : std::uint8_t {
        Last = 1,    ///< The last overload in the function's array.
        Simple = 2,  ///< The body has no destructor to run, so it may raise Lua errors.
        /// May run Lua or leave the VM, so its arguments are busy during the call. If the overload is also Simple, that
        /// holds only for its Call::finishSetter, which can make its own guard.
        Guarded = 4,
        AllowsBusy = 8,  ///< May modify an object that another call is using.
        Preserves = 16,  ///< Invalidates no references into its writable arguments.
        Equality = 32,   ///< An `__eq`: returns false, and no error, when no overload matches.
        Variadic = 64,   ///< Accepts more than `count` arguments, and leaves the extra ones on the stack.
        /// On the first overload: several take the same number of arguments, and the array never changes. So `dispatch`
        /// remembers which of them may match the types of a call's arguments.
        Shortlists = 128,
    };

    int (*body)(Call& call);  ///< Runs the C++ function, and returns the number of results.
    const Parameter* parameters;
    const char* signature;  ///< "name(parameters)", as errors show it.
    std::uint8_t count;     ///< The number of parameters, including the receiver.
    std::uint8_t flags;
};

/// A named function in a class's table, a scope's table or a metatable.
struct Member {
    const char* name;
    lua_CFunction entry;
    /// The value class that the function returns, or 0. Its metatable becomes the closure's upvalue, for
    /// Call::pushValue.
    TypeId result = 0;
};

/// How a field of a value class can be accessed at its offset, without running its getter or setter: as a scalar of the
/// named type, or as a Nested value class. No and Computed both need the accessors; a Computed field is a property,
/// whose value need not be stored in the object.
enum class Direct : std::uint8_t { No, Float, Int32, UInt32, UInt8, Boolean, Nested, Computed };

/// What a script may do with the elements of a container field, which it accesses through a proxy table. A field that
/// gives a copy of one object, as an optional does, counts as a container of that object.
enum class Elements : std::uint8_t {
    None,      ///< The field is not a container.
    Copies,    ///< Elements can be replaced. An element that is an object is a read-only copy.
    Pointers,  ///< Elements can be replaced, and the objects that they point at can be modified.
    Keys,      ///< The container is a set, so single elements cannot be replaced.
};

/// A field of a class, or a variable of a scope.
struct Field {
    std::string_view name;
    const Overload* get;
    const Overload* set = nullptr;  ///< Null if the field is read-only.
    Direct direct = Direct::No;
    /// For Direct::Nested: the user value in which the parent caches its alias of this field.
    std::uint8_t cache = 0;
    std::uint32_t offset = 0;  ///< The field's offset in bytes, if it has direct access.
    TypeId nested = 0;         ///< For Direct::Nested: the field's class.
    Elements elements = Elements::None;
    /// If the container may hold tables and objects of the script's own, which are no copies: their level of nesting,
    /// where the container itself is level 1.
    std::uint8_t handleLevel = 0;
};

/// A virtual function that scripts can implement.
struct Virtual {
    const char* name;
    bool required;  ///< The function is pure virtual.
};

/// Describes one base class of a derived class.
struct Base {
    TypeId id;
    void* (*cast)(void* derived);  ///< Converts a pointer to the derived class to a pointer to the base.
    /// A dynamic_cast from the base to the derived class. Null without RTTI.
    void* (*downcast)(void* base) = nullptr;
    /// Deletes an object through the base. Null unless the base has a public virtual destructor.
    void (*destroy)(void* derived) = nullptr;
    /// The functions that scripts implement, if the derived class is a generated subclass.
    List<Virtual> virtuals = {};
};

/// The fast `__index` and `__newindex` of a value class, for bare values and for aliases. See FieldAccess.hpp.
struct ValueAccess {
    lua_CFunction getBare = nullptr;
    lua_CFunction setBare = nullptr;
    lua_CFunction getAlias = nullptr;
    lua_CFunction setAlias = nullptr;
};

/// Whether a table argument converts to an object of a class, and whether its fields may also be given by position. The
/// conversion default-constructs the object and calls the setter of each field.
enum class Assembly : std::uint8_t { No, ByName, ByNameOrOrder };

/// A function that creates an object of a class from another type. A type error suggests it to the script.
struct Maker {
    const char* from;      ///< The argument's type: "number", "integer", or the Lua name of a class.
    const char* function;  ///< The function's dotted name in Lua.
};

/// One component of the text that `tostring` gives for a value.
struct Part {
    const char* label;                  ///< Shown before the value, unless it is empty.
    const char* member;                 ///< The name of the field or getter that gives the value.
    const char* enumeration = nullptr;  ///< If the value is an enum: that enum's Lua name, to show the enumerator.
};

namespace detail {

/// Describes a bound class.
struct Class {
    TypeId id = 0;
    const char* name = nullptr;  ///< The qualified name in C++.
    const char* path = nullptr;  ///< The dotted name in Lua.
    std::size_t size = 0;
    bool isValue = false;     ///< A trivial, pointer-free class; see BoundValue.
    bool exclusive = false;   ///< Even const methods are refused while an object is busy.
    bool isCopyable = false;  ///< The class is no value, and its `new` has a copy constructor.
    bool isStruct = false;    ///< BindStruct has registered the class.
    /// Estimates the memory that an object holds beyond `size`. May be null.
    std::size_t (*nativeSize)(const void* object) = nullptr;
    List<Base> bases = {};  ///< Direct and indirect, nearest first.
    List<Member> constructors = {};
    List<Member> methods = {};
    List<Member> operators = {};
    List<Field> fields = {};
    List<Conversion> conversions = {};     ///< From other Lua values to this class.
    const Overload* getElement = nullptr;  ///< `object[key]`, or null.
    const Overload* setElement = nullptr;  ///< `object[key] = value`, or null.
    ValueAccess access = {};
    /// Casts to an indirect base. Set only for classes registered at run time, whose `bases` lists just the direct
    /// ones.
    void* (*castToIndirectBase)(const Class& type, TypeId id, void* object) noexcept = nullptr;
    /// Nonzero if a rule names functions that destroy objects of this class. It is the class of the objects' parent, or
    /// this class's own id if those functions take no parent.
    TypeId ownedBy = 0;
    Assembly assembly = Assembly::No;
    List<Maker> makers = {};
    List<Part> parts = {};

    /// Whether an object is assumed to be copied like a number, and not to be pointed at.
    [[nodiscard]] constexpr bool hasValueSemantics() const noexcept { return isValue || isStruct; }
};

}  // namespace detail

/// The contents of the Lua table for a namespace, an enum, or the static members of a class.
struct Scope {
    const char* path = nullptr;  ///< The table's dotted name.
    List<Member> functions = {};
    const char* enumeratorNames = nullptr;  ///< The names of `enumerators`, each followed by a space.
    List<lua_Integer> enumerators = {};
    List<Field> constants = {};  ///< Read once, when the module opens.
    List<Field> variables = {};  ///< Read at each access.
};

/// Makes the table at the dotted name `target` available as `path` too.
struct Alias {
    const char* path;
    const char* target;
};

/// Lets a host find a bound class or enum by its C++ type, without including the module's generated code.
struct NamedType {
    TypeId key;               ///< The `keyOfName` of the type's name.
    TypeId id = 0;            ///< For a class.
    Matcher check = nullptr;  ///< For an enum.
    lua_Integer offset = 0;   ///< For an enum: what Lua adds to its values.
    int nestedCount = 0;      ///< For a value class: see BoundValue.
};

/// What one generated source file binds.
struct Unit {
    List<const detail::Class*> classes = {};
    List<Scope> scopes = {};
    List<Alias> aliases = {};
    List<const char*> docstrings = {};  ///< This unit's part of the editor stub.
    List<NamedType> types = {};
};

}  // namespace lua_glue
