#pragma once

// The codecs of the value API's handles, and the default codecs of types that have no specialization. Classes and enums
// are looked up in the state by their C++ name, so a host needs none of a module's generated code.

#include <LuaGlue/Collections.hpp>
#include <LuaGlue/Pointers.hpp>
#include <LuaGlue/Strings.hpp>
#include <LuaGlue/Values/Handles.hpp>
#include <LuaGlue/Variant.hpp>

namespace lua_glue {
namespace host {

/// How a C++ parameter takes an object: by value, by const or non-const reference, as a std::shared_ptr to const or
/// non-const, or as a std::unique_ptr, which without a virtual destructor needs the exact class.
enum class Passing : std::uint8_t { Copy, Read, Write, ShareToRead, Share, Take, TakeExactly };

/// Accepts an object of the class `type` that can be passed in the given way.
LUAGLUE_API Match matchNative(lua_State* state, int index, const TypeInfo& type, Passing passing, Why* why);
/// The descriptor of a bound class. Throws if the state has not bound it.
LUAGLUE_API const detail::Class& classOf(lua_State* state, const TypeInfo& type);
/// If `type` is a generated value class, pushes a copy of `object` and returns true. May raise a Lua error.
LUAGLUE_API bool pushIfBare(lua_State* state, const TypeInfo& type, const void* object);
LUAGLUE_API void pushSharedObject(lua_State* state, const TypeInfo& type, const std::shared_ptr<void>& object,
                                  detail::Sharing sharing);

/// Checks an enum. If a module binds the enum, its own check applies; otherwise the range `low` to `high`.
LUAGLUE_API Match matchEnum(lua_State* state, int index, TypeId key, lua_Integer low, lua_Integer high, Why* why);
/// The offset that Lua adds to the values of an enum, or 0.
LUAGLUE_API lua_Integer enumOffset(lua_State* state, TypeId key);

/// Pushes a callable as a Lua function. Defined in Registration/Functions.hpp.
template <class Callable>
void pushCallable(lua_State* state, Callable&& callable);

}  // namespace host

/// The codec of a class that a module or BindClass binds. It is the default for every class that does not look like a
/// container. To bind a class that does, derive its Codec from NativeCodec.
template <class T>
struct NativeCodec {
    static_assert(std::is_class_v<T> || std::is_union_v<T>, "this type has no Lua form: specialize lua_glue::Codec");
    static_assert(!requires { T::preferred_separator; }, "include <LuaGlue/Filesystem.hpp> to convert a path");
    static_assert(!requires { T::extent; }, "include <LuaGlue/Views.hpp> to convert a span");

    static constexpr bool native = true;

    static Match check(lua_State* state, int index, Why* why) {
        return host::matchNative(state, index, host::typeInfo<T>, host::Passing::Copy, why);
    }

    static T read(lua_State* state, int index) {
        return detail::readClass<T>(state, index, host::classOf(state, host::typeInfo<T>).id);
    }

    template <class Source>
    static void push(lua_State* state, Source&& value) {
        static_assert(std::is_constructible_v<T, Source>,
                      "Lua would get a copy of this object: lend it with & or std::ref");
        if (host::pushIfBare(state, host::typeInfo<T>, std::addressof(value))) return;
        const TypeId id = host::classOf(state, host::typeInfo<T>).id;
        detail::adopt(state, new T(std::forward<Source>(value)), id);
    }
};

namespace host {

/// Whether `T` is a class that Lua sees as a userdata.
template <class T>
concept Native = (std::is_class_v<T> || std::is_union_v<T>) && !std::is_base_of_v<Proxy, T> &&
                 (BoundClass<std::remove_cv_t<T>> || requires { requires Codec<std::remove_cv_t<T>>::native; });

template <class T>
inline constexpr bool isTemplateInstance = false;
template <template <class...> class Template, class... Elements>
inline constexpr bool isTemplateInstance<Template<Elements...>> = true;

/// Whether `name` is a lambda's. The standard has no trait for that, but every compiler's name for one ends in
/// "(lambda...)" or "<lambda...>".
constexpr bool namesLambda(std::string_view name) noexcept {
    constexpr std::size_t none = std::string_view::npos;
    return (name.ends_with(')') && name.find("(lambda") != none) ||
           (name.ends_with('>') && name.find("<lambda") != none);
}

template <class T>
concept Lambda = std::is_class_v<T> && !isTemplateInstance<T> && namesLambda(TypeName<T>());

/// Whether `T` looks like std::function. Testing its members avoids <functional>, which is slow to compile.
template <class T>
inline constexpr bool isFunctionWrapper = false;
template <template <class> class Wrapper, class Result, class... Parameters>
inline constexpr bool isFunctionWrapper<Wrapper<Result(Parameters...)>> =
    requires { typename Wrapper<Result(Parameters...)>::result_type; };

template <class T>
concept ReferenceWrapper = !std::is_same_v<std::unwrap_reference_t<T>, T>;

template <class T>
concept Pointee = (std::is_class_v<T> || std::is_union_v<T>) && !std::is_same_v<std::remove_cv_t<T>, lua_State>;

/// The base of the primary Codec template, and so the codec of every type without a specialization.
template <class T>
struct DefaultCodec : NativeCodec<T> {};

template <class T>
    requires std::is_enum_v<T>
struct DefaultCodec<T> {
    using Integer = std::underlying_type_t<T>;

    static Match check(lua_State* state, int index, Why* why) {
        return matchEnum(state, index, typeInfo<T>.key, detail::lowestInteger<Integer>, detail::highestInteger<Integer>,
                         why);
    }
    static T read(lua_State* state, int index) {
        return static_cast<T>(lua_tointeger(state, index) - enumOffset(state, typeInfo<T>.key));
    }
    static void push(lua_State* state, T value) {
        lua_pushinteger(state, static_cast<lua_Integer>(value) + enumOffset(state, typeInfo<T>.key));
    }
};

template <class T>
inline constexpr const TypeInfo& targetInfo = typeInfo<std::remove_cv_t<T>>;

template <class T>
Match matchReference(lua_State* state, int index, Why* why) {
    return matchNative(state, index, targetInfo<T>, std::is_const_v<T> ? Passing::Read : Passing::Write, why);
}

template <Pointee T>
struct DefaultCodec<T*> {
    static_assert(Native<T>, "only an object of a bound class can be passed by pointer or by reference");

    static Match check(lua_State* state, int index, Why* why) {
        return lua_isnil(state, index) ? Match::Exact : matchReference<T>(state, index, why);
    }
    static T* read(lua_State* state, int index) {
        if (lua_isnil(state, index)) return nullptr;
        return static_cast<T*>(detail::borrow(state, index, classOf(state, targetInfo<T>).id));
    }
    static void push(lua_State* state, T* object) {
        if (!object) return lua_pushnil(state);
        detail::pushBorrowed(state, classOf(state, targetInfo<T>).id, object, std::is_const_v<T>);
    }
};

template <ReferenceWrapper Wrapper>
struct DefaultCodec<Wrapper> {
    using T = typename Wrapper::type;

    static Match check(lua_State* state, int index, Why* why) { return matchReference<T>(state, index, why); }
    static Wrapper read(lua_State* state, int index) { return *DefaultCodec<T*>::read(state, index); }
    static void push(lua_State* state, Wrapper object) { DefaultCodec<T*>::push(state, std::addressof(object.get())); }
};

template <class T>
struct DefaultCodec<std::shared_ptr<T>> {
    static Match check(lua_State* state, int index, Why* why) {
        if (lua_isnil(state, index)) return Match::Exact;
        return matchNative(state, index, targetInfo<T>, std::is_const_v<T> ? Passing::ShareToRead : Passing::Share,
                           why);
    }
    static std::shared_ptr<T> read(lua_State* state, int index) {
        if (lua_isnil(state, index)) return nullptr;
        return std::static_pointer_cast<T>(detail::share(state, index, classOf(state, targetInfo<T>).id));
    }
    static void push(lua_State* state, const std::shared_ptr<T>& object) {
        const detail::Sharing sharing{0, std::is_const_v<T>, object.use_count() == 1};
        pushSharedObject(state, targetInfo<T>, std::const_pointer_cast<std::remove_const_t<T>>(object), sharing);
    }
};

template <class T>
struct DefaultCodec<std::unique_ptr<T>> {
    static constexpr bool exact = !std::has_virtual_destructor_v<T>;

    static Match check(lua_State* state, int index, Why* why) {
        if (lua_isnil(state, index)) return Match::Exact;
        return matchNative(state, index, targetInfo<T>, exact ? Passing::TakeExactly : Passing::Take, why);
    }
    static std::unique_ptr<T> read(lua_State* state, int index) {
        if (lua_isnil(state, index)) return nullptr;
        return std::unique_ptr<T>(
            static_cast<T*>(detail::takeOwned(state, index, classOf(state, targetInfo<T>).id, exact)));
    }

    /// A std::unique_ptr that is not moved from keeps its object, so Lua gets a reference.
    static void push(lua_State* state, const std::unique_ptr<T>& object) {
        DefaultCodec<T*>::push(state, object.get());
    }

    static void push(lua_State* state, std::unique_ptr<T>&& owned) {  // NOLINT(*-rvalue-reference-param-not-moved)
        if (!owned) return lua_pushnil(state);
        if (pushIfBare(state, targetInfo<T>, owned.get())) return;
        const TypeId id = classOf(state, targetInfo<T>).id;
        auto* object = const_cast<std::remove_const_t<T>*>(owned.release());
        detail::adopt(state, object, id);
        detail::retainDependencies(state, object);
    }
};

template <>
struct DefaultCodec<void*> {
    static Match check(lua_State* state, int index, Why* why) {
        return lua_islightuserdata(state, index) ? Match::Exact : expected(why, "light userdata", state, index);
    }
    static void* read(lua_State* state, int index) { return lua_touserdata(state, index); }
    static void push(lua_State* state, void* pointer) { lua_pushlightuserdata(state, pointer); }
};

template <>
struct DefaultCodec<const char*> : Codec<const char*> {
    static Match check(lua_State* state, int index, Why* why) {
        return lua_isnil(state, index) ? Match::Exact : matchTerminated(state, index, why);
    }
    static const char* read(lua_State* state, int index) { return lua_tostring(state, index); }
};

template <class T>
concept PlainCallable = Lambda<T> || std::is_function_v<std::remove_pointer_t<T>>;

template <PlainCallable T>
struct DefaultCodec<T> {
    template <class Source>
    static void push(lua_State* state, Source&& callable) {
        pushCallable(state, std::forward<Source>(callable));
    }
};

/// Converts an argument of a std::function for its Lua function. A reference to a bound class becomes a pointer, and so
/// a loan, unless the class is const and trivially copyable.
template <class Parameter, class T>
decltype(auto) scriptArgument(T& argument) {
    constexpr bool isPlainConstant = std::is_const_v<T> && std::is_trivially_copyable_v<T>;
    if constexpr (std::is_lvalue_reference_v<Parameter> && Native<T> && !isPlainConstant) {
        return std::addressof(argument);
    } else {
        return static_cast<Parameter&&>(argument);
    }
}

/// Ends the loan of one argument of a std::function when the call returns, unless the host had lent the object before.
/// The caller of a std::function may know nothing of Lua, so it cannot be expected to revoke the loan.
class CallLoan {
public:
    LUAGLUE_API CallLoan(StateRef state, const void* object);
    CallLoan(const CallLoan&) = delete;
    CallLoan& operator=(const CallLoan&) = delete;
    LUAGLUE_API ~CallLoan();

private:
    StateRef state_;
    const void* object_;
};

template <class T>
const void* lentAddress([[maybe_unused]] const T& argument) noexcept {
    if constexpr (std::is_pointer_v<T> && Pointee<std::remove_pointer_t<T>>) {
        return argument;
    } else {
        return nullptr;
    }
}

template <template <class> class Wrapper, class Result, class... Parameters>
    requires isFunctionWrapper<Wrapper<Result(Parameters...)>>
struct DefaultCodec<Wrapper<Result(Parameters...)>> {
    using T = Wrapper<Result(Parameters...)>;

    static Match check(lua_State* state, int index, Why* why) {
        return lua_isnil(state, index) ? Match::Exact : matchType(state, index, LUA_TFUNCTION, why);
    }

    static T read(lua_State* state, int index) {
        static_assert(!std::is_same_v<Result, std::string_view> && !std::is_reference_v<Result> &&
                          (!std::is_pointer_v<Result> || std::is_same_v<Result, void*>),
                      "nothing would keep what the script returns: use a value, a std::shared_ptr or an Object");
        if (lua_isnil(state, index)) return {};
        return [function = Function(state, index)](Parameters... arguments) -> Result {
            // Copied to a local, because the script may destroy this std::function while it runs.
            const StateRef home = function.content().state;
            const CallLoan loans[] = {{home, lentAddress(scriptArgument<Parameters>(arguments))}..., {home, nullptr}};
            const CallResult result = function(scriptArgument<Parameters>(arguments)...);
            [[maybe_unused]] const Object first = result.object();
            if constexpr (!std::is_void_v<Result>) {
                return converted<Result>(result.return_count() != 0 ? first : makeObject(home, {}));
            }
        };
    }

    template <class Source>
    static void push(lua_State* state, Source&& function) {
        pushCallable(state, std::forward<Source>(function));
    }
};

template <class T>
    requires isFunctionWrapper<T>
struct DefaultCodec<std::optional<T>> : DefaultCodec<T> {
    static std::optional<T> read(lua_State* state, int index) {
        if (lua_isnil(state, index)) return std::nullopt;
        return DefaultCodec<T>::read(state, index);
    }
    static void push(lua_State* state, const std::optional<T>& function) {
        pushCallable(state, function.value_or(T()));
    }
};

template <class Handle, Match rank>
struct HandleCodec {
    static Match check(lua_State* state, int index, Why* why) {
        return matchType(state, index, static_cast<int>(Handle::heldType), why) == Match::None ? Match::None : rank;
    }
    static Handle read(lua_State* state, int index) { return {state, index}; }
    static void push(lua_State* state, const Object& value) { value.push(state); }
};

template <class T>
struct NilCodec {
    static constexpr const char* luaType = "nil";
    static Match check(lua_State* state, int index, Why* why) { return matchType(state, index, LUA_TNIL, why); }
    static T read(lua_State* /*state*/, int /*index*/) { return {}; }
    static void push(lua_State* state, T /*nothing*/) { lua_pushnil(state); }
};

}  // namespace host

template <class T>
struct Codec : host::DefaultCodec<T> {};

template <>
struct Codec<Object> : host::HandleCodec<Object, Match::Loose> {
    static constexpr const char* luaType = "any";
    static Match check(lua_State* /*state*/, int /*index*/, Why* /*why*/) { return Match::Loose; }
};

template <>
struct Codec<Table> : host::HandleCodec<Table, Match::Implicit> {
    static constexpr const char* luaType = "table";
};

template <>
struct Codec<Function> : host::HandleCodec<Function, Match::Exact> {
    static constexpr const char* luaType = "function";
};

template <>
struct Codec<Coroutine> : host::HandleCodec<Coroutine, Match::Exact> {
    static constexpr const char* luaType = "thread";
};

template <>
struct Codec<Nil> : host::NilCodec<Nil> {};

template <>
struct Codec<std::nullptr_t> : host::NilCodec<std::nullptr_t> {};

template <>
struct Codec<LightUserdata> : host::DefaultCodec<void*> {
    static constexpr const char* luaType = "lightuserdata";
    static LightUserdata read(lua_State* state, int index) { return {lua_touserdata(state, index)}; }
    static void push(lua_State* state, LightUserdata value) { lua_pushlightuserdata(state, value.pointer); }
};

}  // namespace lua_glue
