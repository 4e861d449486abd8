#pragma once

// The constant tables by which generated code describes an API to the compiled runtime.

#include <LuaGlue/Match.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace lua_glue {

class Call;

/// A hash of a class's qualified name: the same in every shared library, with no RTTI. Registration rejects clashes.
using TypeId = std::uint64_t;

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

/// Makes a temporary C++ object from a Lua value.
struct Conversion {
    Matcher check;
    void (*construct)(lua_State* state, int index, void* storage);
    void (*destruct)(void* object);  ///< Null when trivial.
    std::uint32_t size;
    std::uint32_t alignment;
};

enum class Kind : std::uint8_t { Boolean, Integer, Number, Value, Object, Custom };

struct Parameter {
    Kind kind;
    bool writable = false;
    bool nullable = false;
    std::uint8_t nestedCount = 0;  ///< The user values of a bare value.
    bool wraps = false;            ///< See IntegerCodec.
    TypeId id = 0;
    lua_Integer low = 0;
    lua_Integer high = 0;
    const Conversion* conversion = nullptr;
    bool rounds = false;  ///< See Rounded.
    bool isText = false;  ///< A number may stand for it.
};

inline constexpr int maxArguments = 24;

/// One way to call a function, with a fixed number of arguments. A function is an array of these.
struct Overload {
    enum Flags : std::uint8_t {
        Last = 1,        ///< Ends the function's array.
        Simple = 2,      ///< The body holds nothing that needs a destructor.
        Guarded = 4,     ///< May run Lua or leave the VM, so its arguments are busy meanwhile.
        AllowsBusy = 8,  ///< Safe on an object that is busy.
        Preserves = 16,  ///< Leaves references into its writable arguments valid.
        Equality = 32,   ///< Gives false when no overload fits.
        Variadic = 64,   ///< Also takes more than `count` arguments, which stay on the stack.
    };

    int (*body)(Call& call);
    const Parameter* parameters;
    const char* signature;  ///< "name(parameters)", as errors show it.
    std::uint8_t count;
    std::uint8_t flags;
};

/// A function in a table or a metatable.
struct Member {
    const char* name;
    lua_CFunction entry;
    TypeId result = 0;  ///< The value class whose metatable the closure keeps at hand for Call::pushValue.
};

/// How a field of a value class is reached without running its overloads. A computed field is a property, whose value
/// need not lie in the object.
enum class Direct : std::uint8_t { No, Float, Int32, UInt32, UInt8, Boolean, Nested, Computed };

/// What a script may do with the elements of a field that is a container, which it gets as a view.
enum class Elements : std::uint8_t {
    None,      ///< The field is no container.
    Copies,    ///< They can be replaced. Objects among them are copies, and so read-only.
    Pointers,  ///< They can be replaced, and objects among them changed.
    Keys,      ///< A set's, which have no place of their own to be replaced in.
};

/// A field of a class, or a variable of a scope.
struct Field {
    std::string_view name;
    const Overload* get;
    const Overload* set = nullptr;
    Direct direct = Direct::No;
    std::uint8_t cache = 0;  ///< The user value in which a bare parent keeps its nested member.
    std::uint32_t offset = 0;
    TypeId nested = 0;
    Elements elements = Elements::None;
};

/// A virtual function that scripts can implement.
struct Virtual {
    const char* name;
    bool required;
};

struct Base {
    TypeId id;
    void* (*cast)(void* derived);
    void* (*downcast)(void* base) = nullptr;   ///< Gives null for an object of another class. Null without RTTI.
    void (*destroy)(void* derived) = nullptr;  ///< Null unless the base has a public virtual destructor.
    List<Virtual> virtuals = {};               ///< If the derived class is the subclass that calls Lua.
};

/// `__index` and `__newindex` of a value class, as FieldAccess.hpp unrolls them.
struct ValueAccess {
    lua_CFunction getBare = nullptr;
    lua_CFunction setBare = nullptr;
    lua_CFunction getAlias = nullptr;
    lua_CFunction setAlias = nullptr;
};

/// Whether a table of a class's fields is made into an object of the class, through the fields' setters.
enum class Assembly : std::uint8_t { No, ByName, ByNameOrOrder };

/// A function that makes a class from another type, which errors suggest.
struct Maker {
    const char* from;  ///< "number", "integer", or the path of a class.
    const char* function;
};

/// A field or a getter that `tostring` shows.
struct Part {
    const char* label;
    const char* member;
    const char* enumeration = nullptr;  ///< The path of the enum whose value it is.
};

namespace detail {

struct Class {
    TypeId id = 0;
    const char* name = nullptr;  ///< Qualified, as C++ spells it.
    const char* path = nullptr;  ///< Dotted, as Lua spells it.
    std::size_t size = 0;
    bool isValue = false;
    bool exclusive = false;  ///< Refuses even const use while it is busy.
    std::size_t (*nativeSize)(const void* object) = nullptr;
    List<Base> bases = {};  ///< Direct and indirect, nearest first.
    List<Member> constructors = {};
    List<Member> methods = {};
    List<Member> operators = {};
    List<Field> fields = {};
    List<Conversion> conversions = {};
    const Overload* getElement = nullptr;
    const Overload* setElement = nullptr;
    ValueAccess access = {};
    /// Of a class registered at run time, whose `bases` are only the direct ones: the cast to any other.
    void* (*castFurther)(const Class& type, TypeId id, void* object) noexcept = nullptr;
    /// If a rule says which calls destroy its objects: the class that those calls take to own them, or else its own id.
    TypeId ownedBy = 0;
    Assembly assembly = Assembly::No;
    List<Maker> makers = {};
    List<Part> parts = {};
};

}  // namespace detail

/// What a Lua table holds besides a class's functions. Namespaces, enums and static members are scopes.
struct Scope {
    const char* path = nullptr;
    List<Member> functions = {};
    const char* enumeratorNames = nullptr;  ///< Each ends in a space.
    List<lua_Integer> enumerators = {};
    List<Field> constants = {};  ///< Read once.
    List<Field> variables = {};  ///< Read at each use.
};

/// A second name for a table.
struct Alias {
    const char* path;
    const char* target;
};

/// A class or an enum by the compiler's name for it, for hosts, which do not see a module's generated code.
struct NamedType {
    TypeId key;
    TypeId id = 0;            ///< Of a class.
    Matcher check = nullptr;  ///< Of an enum.
    lua_Integer offset = 0;
    int nestedCount = 0;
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
