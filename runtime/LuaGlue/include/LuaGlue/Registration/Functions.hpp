#pragma once

// Turns C++ callables into Lua functions. The templates here describe a callable's parameters and unpack a Call for it.
// The compiled runtime builds the same Overload tables from that description as generated code has, and passes them to
// `dispatch`.

#include <LuaGlue/Registration/Options.hpp>
#include <LuaGlue/Values/Conversions.hpp>
#include <LuaGlue/Values/StateView.hpp>

namespace lua_glue {

/// Marks a class as having value semantics, for BindStruct. A specialization sets `enabled` and declares `static T
/// DeepCopy(const T&)`, or derives from IndependentValue.
template <class T>
struct StructTraits {
    static constexpr bool enabled = false;
};

/// A base for StructTraits, for a class whose copy shares nothing with the original.
template <class T>
struct IndependentValue {
    static constexpr bool enabled = true;
    static T DeepCopy(const T& value) { return value; }
};

namespace host {

/// Owns an object of any type.
using Erased = std::unique_ptr<void, void (*)(void*)>;

template <class T>
Erased erase(T&& value) {
    using Plain = std::decay_t<T>;
    return Erased(new Plain(std::forward<T>(value)), detail::destroy<Plain>);
}

/// Stores a default argument in `slot`. Returns the temporary that the slot points at, if there is one.
using Filler = Erased (*)(void* source, detail::Slot& slot);

/// Describes one parameter of a registered callable.
struct ParameterInfo {
    Parameter parameter;
    const TypeInfo* native;      ///< Set for a bound class, whose id is looked up at the first call.
    std::string_view name;       ///< The Lua type that errors show, for any other parameter.
    Filler fillOmitted;          ///< Set for a std::optional, which a call may omit.
    bool isCopied = false;       ///< A bound class that is taken by value.
    bool holdsPointers = false;  ///< A container of pointers to bound classes.
};

/// The type-erased signature of a registered callable.
struct Signature {
    int (*invoke)(Call& call, void* callable, ReturnPolicy policy);
    const ParameterInfo* parameters;
    int count;  ///< The number of parameters that take a Lua argument.
    bool isVariadic;
    bool returnsNewObject;
};

/// A default argument: its value or factory, and the function that stores it in a slot.
struct Default {
    Filler fill;
    Erased source;
};

/// A type-erased callable, with its signature, options and default arguments.
struct Binding {
    LUAGLUE_API Binding(const Signature& described, void* owned, void (*destroy)(void*)) noexcept;
    LUAGLUE_API Binding(Binding&& other) noexcept;
    Binding& operator=(Binding&&) = delete;
    LUAGLUE_API ~Binding();

    LUAGLUE_API void addDefault(Filler fill, Erased source);
    LUAGLUE_API void addOptions(const BindingOptions& more);

    Signature signature;
    Erased callable;  ///< Null for a null pointer or an empty std::function.
    BindingOptions options;
    std::vector<Default> defaults;
};

/// The result of the getter or the setter of a data member whose type is a bound class.
struct DataMember {
    const TypeInfo* type;
    const void* address;
    bool isAssigned;
};

/// Completes an access to a data member. After a getter, pushes a reference that is writable if the receiver is. After
/// a setter, makes the member retain what its new value retains. Returns the number of results.
LUAGLUE_API int finishDataMember(Call& call, DataMember member);
/// Creates a Lua function from `binding`, or nil if the callable is null. Errors show `name` if it is a string.
LUAGLUE_API Object makeBoundFunction(StateRef state, const Input& name, Binding binding);
/// Adds an overload to the function `name` of `table`.
LUAGLUE_API void bindOverload(const Table& table, std::string_view name, Binding binding);
/// Pushes a result that was returned by pointer or by reference, as `policy` says. `copy` pushes a copy of the object,
/// and is null if the class cannot be copied.
LUAGLUE_API void pushReturned(Call& call, const Input& pointer, bool isReference, ReturnPolicy policy,
                              void (*copy)(lua_State*, void*));

/// Whether a parameter receives the calling Lua thread, and so takes no argument.
template <class Parameter>
concept TakesState = std::is_same_v<Parameter, ThisState> || std::is_same_v<Parameter, StateView> ||
                     std::is_same_v<Parameter, lua_State*>;

template <class Parameter>
inline constexpr bool takesArgument =
    !TakesState<std::remove_cvref_t<Parameter>> && !std::is_same_v<std::remove_cvref_t<Parameter>, Arguments>;

/// Whether a `T` is stored in a Slot by value, and not behind the slot's pointer.
template <class T>
concept Scalar = std::is_arithmetic_v<T> || (!UsesDefaultCodec<T> && detail::Ranged<T>);

/// The name of `T` in the signatures that errors show.
template <class T>
constexpr std::string_view luaNameOf() {
    if constexpr (isOptional<T>) {
        return luaNameOf<typename T::value_type>();
    } else if constexpr (std::is_arithmetic_v<T>) {
        return std::is_same_v<T, bool> ? "boolean" : (std::is_integral_v<T> ? "integer" : "number");
    } else if constexpr (isFunctionWrapper<T>) {
        return "function";
    } else if constexpr (requires { Codec<T>::luaType; }) {
        return Codec<T>::luaType;
    } else if constexpr (std::is_same_v<T, const char*> || std::is_base_of_v<TextCodec, Codec<T>> ||
                         requires { T::preferred_separator; }) {
        return "string";
    } else if constexpr (isTuple<T> || requires(T& elements) { elements.begin(); }) {
        return "table";
    } else {
        return TypeName<T>();
    }
}

template <class T>
inline constexpr bool isDefaultFactory = false;
template <class Make>
inline constexpr bool isDefaultFactory<DefaultFactory<Make>> = true;

template <class T>
inline constexpr int isDefaults = isDefaultFactory<T> ? 1 : 0;
template <class... Values>
inline constexpr int isDefaults<Defaults<Values...>> = 1;

template <class T>
Erased fillSlot(detail::Slot& slot, T value) {
    if constexpr (std::is_floating_point_v<T>) {
        slot.number = static_cast<lua_Number>(value);
    } else if constexpr (Scalar<T>) {
        slot.integer = static_cast<lua_Integer>(value);
    } else if constexpr (NativePointerType<T>) {
        slot.pointer = const_cast<void*>(static_cast<const void*>(value));
    } else {
        Erased kept = erase(std::move(value));
        slot.pointer = kept.get();
        return kept;
    }
    return {nullptr, nullptr};
}

template <class T, class Source>
Erased fillDefault(void* source, detail::Slot& slot) {
    if constexpr (isDefaultFactory<Source>) {
        return fillSlot<T>(slot, static_cast<T>(static_cast<Source*>(source)->make()));
    } else {
        return fillSlot<T>(slot, static_cast<T>(*static_cast<const Source*>(source)));
    }
}

/// Whether `T` is a pointer to an object, or a template with such a pointer among its arguments at any depth.
template <class T>
inline constexpr bool holdsPointer = std::is_pointer_v<T> && Pointee<std::remove_pointer_t<T>>;
template <template <class...> class Container, class... Elements>
inline constexpr bool holdsPointer<Container<Elements...>> =
    ReferenceWrapper<Container<Elements...>> || (holdsPointer<std::remove_const_t<Elements>> || ...);
template <class T, class Deleter>
inline constexpr bool holdsPointer<std::unique_ptr<T, Deleter>> = true;
template <class T, std::size_t N>
inline constexpr bool holdsPointer<std::array<T, N>> = holdsPointer<T>;

template <class P>
constexpr ParameterInfo describeParameter() {
    using Plain = std::remove_cvref_t<P>;
    constexpr bool isWritten = std::is_lvalue_reference_v<P> && !std::is_const_v<std::remove_reference_t<P>>;
    if constexpr (!takesArgument<P>) {
        return {};
    } else if constexpr (NativePointerType<Plain>) {
        using Target = std::remove_pointer_t<Plain>;
        static_assert(Native<Target>, "only an object of a bound class can be passed by pointer");
        return {{Kind::Object, !std::is_const_v<Target>, true}, &targetInfo<Target>, {}, nullptr};
    } else if constexpr (Native<Plain>) {
        static_assert(!std::is_rvalue_reference_v<P>, "a script keeps its object: take it by value or as a unique_ptr");
        return {{Kind::Object, isWritten}, &typeInfo<Plain>, {}, nullptr, !std::is_reference_v<P>};
    } else {
        static_assert(!isWritten || std::is_base_of_v<Object, Plain>,
                      "the script would not see what is written to this parameter: return the value");
        ParameterInfo info{{.kind = Kind::Custom}, nullptr, luaNameOf<Plain>(), nullptr, false, holdsPointer<Plain>};
        if constexpr (Scalar<Plain>) {
            info.parameter = detail::parameter<Plain>;
        } else {
            info.parameter.conversion = &conversion<Plain>;
        }
        if constexpr (isOptional<Plain>) {
            info.fillOmitted = [](void* /*source*/, detail::Slot& slot) { return fillSlot(slot, Plain()); };
        }
        return info;
    }
}

/// The value to pass for a parameter of type `P`. `index` is the number of its Lua argument, if it takes one.
template <class P>
decltype(auto) argumentFor(Call& call, int index) {
    using Plain = std::remove_cvref_t<P>;
    if constexpr (TakesState<Plain>) {
        return Plain(ThisState{call.state()});
    } else if constexpr (std::is_same_v<Plain, Arguments>) {
        return Arguments(call.state(), index);
    } else if constexpr (Scalar<Plain>) {
        return Plain{call.arg<Plain>(index)};
    } else if constexpr (NativePointerType<Plain>) {
        return static_cast<Plain>(call.slot(index).pointer);
    } else if constexpr (std::is_lvalue_reference_v<P>) {
        return *static_cast<std::remove_reference_t<P>*>(call.slot(index).pointer);
    } else if constexpr (Native<Plain>) {
        return *static_cast<const Plain*>(call.slot(index).pointer);
    } else {
        return std::move(*static_cast<Plain*>(call.slot(index).pointer));
    }
}

/// Pushes a result that was returned by pointer or by reference. The code that copies it is instantiated only if a
/// policy or value semantics may need it, because std::is_copy_constructible is true of many classes whose copy does
/// not compile.
template <bool hasPolicy, class T>
void pushReferent(Call& call, T* object, bool isReference, ReturnPolicy policy) {
    using Plain = std::remove_const_t<T>;
    void (*copy)(lua_State*, void*) = nullptr;
    if constexpr (hasPolicy || std::is_trivially_copyable_v<Plain> || StructTraits<Plain>::enabled) {
        if constexpr (std::is_copy_constructible_v<Plain>) copy = pushValue<const Plain&>;
        if constexpr (std::is_constructible_v<Plain, T&&>) {
            if (policy == ReturnPolicy::Move) copy = pushValue<T>;
        }
    }
    pushReturned(call, input(object), isReference, policy, copy);
}

/// Whether a result of type `T` is a new object that Lua will own.
template <class T>
inline constexpr bool isNewObject = takesArgument<T> && Native<T>;
template <>
inline constexpr bool isNewObject<DataMember> = false;
template <class T>
inline constexpr bool isNewObject<std::unique_ptr<T>> = true;

/// Pushes a result whose declared type is `R`, and returns the number of Lua values. A tuple gives one for each
/// element.
template <bool hasPolicy, class R>
int pushResults(Call& call, R&& result, ReturnPolicy policy) {
    using Plain = std::remove_cvref_t<R>;
    if constexpr (std::is_arithmetic_v<Plain>) {
        Plain value = result;
        call.push(value);
    } else if constexpr (std::is_same_v<Plain, DataMember>) {
        return finishDataMember(call, result);
    } else if constexpr (NativePointerType<Plain>) {
        pushReferent<hasPolicy>(call, result, false, policy);
    } else if constexpr (ReferenceWrapper<Plain>) {
        pushReferent<hasPolicy>(call, std::addressof(result.get()), false, policy);
    } else if constexpr (isTuple<Plain>) {
        reserveStack(call.state(), static_cast<int>(std::tuple_size_v<Plain>) + LUA_MINSTACK);
        int count = 0;
        const auto pushEach = [&]<class... Elements>(Elements&&... elements) {
            ((count += pushResults<hasPolicy, Elements>(call, std::forward<Elements>(elements), policy)), ...);
        };
        std::apply(pushEach, std::forward<R>(result));
        return count;
    } else if constexpr (std::is_same_v<Plain, CallResult>) {
        return Push(call.state(), result.values());
    } else if constexpr (std::is_lvalue_reference_v<R> && takesArgument<Plain> && Native<Plain>) {
        pushReferent<hasPolicy>(call, std::addressof(result), true, policy);
    } else if constexpr (std::is_lvalue_reference_v<R> ? holdsPointer<Plain>
                                                       : holdsPointer<Plain> && !isNewObject<Plain>) {
        detail::pushReferring(call, pushValue<R>, const_cast<Plain*>(std::addressof(result)));
    } else {
        return Push(call.state(), std::forward<R>(result));
    }
    return 1;
}

/// Describes and invokes callables with one signature. For a member function, the receiver is the first of
/// `Parameters`.
template <class Result, class... Parameters>
struct CallableTraits {
    using Returned = Result;

    static constexpr int count = (0 + ... + (takesArgument<Parameters> ? 1 : 0));
    static_assert(count <= maxArguments, "a bound function has at most 24 parameters: end them with Arguments");

    /// For each parameter, the number of its Lua argument, or of the next argument if it takes none.
    static constexpr auto indices = [] {
        std::array<int, sizeof...(Parameters) + 1> numbers{1};
        [[maybe_unused]] std::size_t position = 0;
        ((numbers[position + 1] = numbers[position] + (takesArgument<Parameters> ? 1 : 0), ++position), ...);
        return numbers;
    }();

    template <class Callable, class First, class... Rest>
    static decltype(auto) callMember(Callable member, First&& self, Rest&&... rest) {
        return (self.*member)(std::forward<Rest>(rest)...);
    }

    /// Wraps a callable that returns a tuple, so that Lua gets one list and not several results.
    template <class Callable>
    static auto withOneResult(Callable callable) {
        return [callable](Parameters... arguments) mutable -> std::optional<std::remove_cvref_t<Result>> {
            if constexpr (std::is_member_function_pointer_v<Callable>) {
                return callMember(callable, std::forward<Parameters>(arguments)...);
            } else {
                return callable(std::forward<Parameters>(arguments)...);
            }
        };
    }

    template <class Callable, std::size_t... Positions>
    static Result run(Callable& callable, [[maybe_unused]] Call& call, std::index_sequence<Positions...> /*all*/) {
        static_assert(
            ((!std::is_same_v<std::remove_cvref_t<Parameters>, Arguments> || indices[Positions] > count) && ...),
            "Arguments takes the remaining arguments, so it comes last");
        if constexpr (std::is_member_function_pointer_v<Callable>) {
            return callMember(callable, argumentFor<Parameters>(call, indices[Positions])...);
        } else {
            return callable(argumentFor<Parameters>(call, indices[Positions])...);
        }
    }

    template <class Callable, bool hasPolicy>
    static int invoke(Call& call, void* erased, [[maybe_unused]] ReturnPolicy policy) {
        auto& callable = *static_cast<Callable*>(erased);
        if constexpr (std::is_void_v<Result>) {
            run(callable, call, std::index_sequence_for<Parameters...>{});
            return 0;
        } else {
            return pushResults<hasPolicy, Result>(call, run(callable, call, std::index_sequence_for<Parameters...>{}),
                                                  policy);
        }
    }

    /// Describes the parameters that take an argument. This is a function so that it is instantiated at the end of the
    /// translation unit, after every Codec specialization.
    static const ParameterInfo* parameters() {
        static constexpr auto described = [] {
            std::array<ParameterInfo, sizeof...(Parameters) + 1> all{};
            [[maybe_unused]] std::size_t position = 0;
            ((all[static_cast<std::size_t>(indices[position++] - 1)] = describeParameter<Parameters>()), ...);
            return all;
        }();
        return described.data();
    }

    template <class Callable, bool hasPolicy>
    static Signature signature() {
        constexpr bool isVariadic = (std::is_same_v<std::remove_cvref_t<Parameters>, Arguments> || ...);
        return {invoke<Callable, hasPolicy>, parameters(), count, isVariadic, isNewObject<std::remove_const_t<Result>>};
    }

    /// The Filler that makes the default of argument `Index` from a `Source`.
    template <int Index, class Source>
    static Filler filler() {
        Filler found = nullptr;
        const auto consider = [&]<class P, int Number>() {
            if constexpr (takesArgument<P> && Number == Index) found = fillDefault<std::remove_cvref_t<P>, Source>;
        };
        [&]<std::size_t... Positions>(std::index_sequence<Positions...>) {
            (consider.template operator()<Parameters, indices[Positions]>(), ...);
        }(std::index_sequence_for<Parameters...>{});
        return found;
    }
};

/// The receiver's class for a member of `Owner`: `Self` if it derives from `Owner`, so that members of an unbound base
/// can be bound too.
template <class Self, class Owner>
using Receiver = std::conditional_t<std::is_base_of_v<Owner, Self>, Self, Owner>;

// Declared only to deduce the CallableTraits of each kind of callable. A noexcept pointer converts to an ordinary one,
// so it needs no overloads of its own.
template <class Self, class R, class... P>
CallableTraits<R, P...> traitsOf(R (*)(P...));
template <class Self, class R, class Owner, class... P>
CallableTraits<R, Receiver<Self, Owner>&, P...> traitsOf(R (Owner::*)(P...));
template <class Self, class R, class Owner, class... P>
CallableTraits<R, Receiver<Self, Owner>&, P...> traitsOf(R (Owner::*)(P...) &);
template <class Self, class R, class Owner, class... P>
CallableTraits<R, const Receiver<Self, Owner>&, P...> traitsOf(R (Owner::*)(P...) const);
template <class Self, class R, class Owner, class... P>
CallableTraits<R, const Receiver<Self, Owner>&, P...> traitsOf(R (Owner::*)(P...) const&);
template <class R, class Owner, class... P>
CallableTraits<R, P...> traitsOfOperator(R (Owner::*)(P...));
template <class R, class Owner, class... P>
CallableTraits<R, P...> traitsOfOperator(R (Owner::*)(P...) const);
template <class Self, class Callable>
auto traitsOf(const Callable&) -> decltype(traitsOfOperator(&Callable::operator()));

template <class Traits, class... Values>
void addOption(Binding& binding, Defaults<Values...> defaults) {
    constexpr int first = Traits::count - static_cast<int>(sizeof...(Values)) + 1;
    static_assert(first >= 1, "there are more defaults than parameters");
    [&]<std::size_t... Positions>(std::index_sequence<Positions...>) {
        (binding.addDefault(Traits::template filler<first + static_cast<int>(Positions), Values>(),
                            erase(std::move(std::get<Positions>(defaults.values)))),
         ...);
    }(std::index_sequence_for<Values...>{});
}

template <class Traits, class Make>
void addOption(Binding& binding, DefaultFactory<Make> factory) {
    addOption<Traits>(binding, Defaults<DefaultFactory<Make>>(std::move(factory)));
}

template <class Traits>
void addOption(Binding& binding, ReturnPolicy policy) {
    binding.options.policy = policy;
}

template <class Traits>
void addOption(Binding& binding, std::string_view doc) {
    binding.options.doc = doc;
}

template <class Traits>
void addOption(Binding& binding, const BindingOptions& options) {
    binding.addOptions(options);
}

/// Erases the type of `callable`, and applies `options`. `Self` is the class whose table is being filled, or void.
template <class Self, class Callable, class... Options>
Binding makeBinding(Callable&& callable, Options&&... options) {
    using Plain = std::decay_t<Callable>;
    static_assert(
        requires(Plain plain) { traitsOf<Self>(plain); },
        "a bound callable needs one signature: no auto parameters, and no overloads of operator()");
    using Found = decltype(traitsOf<Self>(std::declval<Plain>()));
    static_assert(
        !std::is_same_v<Found, CallableTraits<int, lua_State*>>,
        "int(lua_State*) with captures is no lua_CFunction: take ThisState, and return the results themselves");
    static_assert((0 + ... + isDefaults<std::decay_t<Options>>) <= 1, "put all defaults in one Defaults");
    constexpr bool hasPolicy = ((std::is_same_v<std::decay_t<Options>, ReturnPolicy> ||
                                 std::is_same_v<std::decay_t<Options>, BindingOptions>) ||
                                ...);
    bool isNull = false;
    if constexpr (std::is_pointer_v<Plain> || std::is_member_pointer_v<Plain> || isFunctionWrapper<Plain>) {
        const Plain& given = callable;
        isNull = !given;
    }
    const Signature signature = Found::template signature<Plain, hasPolicy>();
    Binding binding(signature, isNull ? nullptr : new Plain(std::forward<Callable>(callable)), detail::destroy<Plain>);
    (addOption<Found>(binding, std::forward<Options>(options)), ...);
    return binding;
}

/// Wraps `function` so that its exceptions become Lua errors. It can still raise and yield.
LUAGLUE_API Object makeRawFunction(StateRef state, lua_CFunction function);

/// Creates a Lua function from a Function handle, a lua_CFunction or any other callable. Errors show `name`.
template <class Callable>
Object makeFunction(StateRef state, const Input& name, Callable&& callable) {
    if constexpr (std::is_base_of_v<Object, std::decay_t<Callable>>) {
        return Function(callable);
    } else if constexpr (std::is_convertible_v<Callable, lua_CFunction>) {
        return makeRawFunction(state, callable);
    } else {
        return makeBoundFunction(state, name, makeBinding<void>(std::forward<Callable>(callable)));
    }
}

template <class Callable>
void pushCallable(lua_State* state, Callable&& callable) {
    makeFunction(stateOf(state), {}, std::forward<Callable>(callable)).push(state);
}

}  // namespace host
}  // namespace lua_glue
