#pragma once

// C++ callables as Lua functions. The templates describe the parameters and unpack a Call; the compiled core makes the
// same overloads of that as generated code has, and gives them to `dispatch`.

#include <LuaGlue/Registration/Options.hpp>
#include <LuaGlue/Values/Conversions.hpp>
#include <LuaGlue/Values/StateView.hpp>

namespace lua_glue {

/// Specialize it, or derive the specialization from IndependentValue, for a class that is copied like a number.
template <class T>
struct StructTraits {
    static constexpr bool enabled = false;
};

/// The traits of a struct whose copy shares nothing with the original.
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

/// Puts a default in its slot, and returns what the slot points at.
using Filler = Erased (*)(void* source, detail::Slot& slot);

struct ParameterInfo {
    Parameter parameter;
    const TypeInfo* native;  ///< Of a bound class, whose id is found when the state knows it.
    std::string_view name;
    Filler fillOmitted;  ///< Of a std::optional.
};

struct Signature {
    int (*invoke)(Call& call, void* callable, ReturnPolicy policy);
    const ParameterInfo* parameters;
    int count;
    bool isVariadic;
    bool returnsNewObject;
};

struct Default {
    Filler fill;
    Erased source;
};

/// A callable with all that the core needs to know of it.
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

/// What the accessors of a data member return, if its class is bound.
struct DataMember {
    const TypeInfo* type;
    const void* address;
    bool isAssigned;
};

/// Pushes a live reference that is writable if the receiver is, or else gives an assigned member the links of its
/// source.
LUAGLUE_API int finishDataMember(Call& call, DataMember member);
LUAGLUE_API Object makeBoundFunction(StateRef state, const Input& name, Binding binding);
/// Adds an overload to the function `name` of `table`.
LUAGLUE_API void bindOverload(const Table& table, std::string_view name, Binding binding);
/// Pushes a returned pointer as `policy` says. `copy`, which may be null, pushes a copy of the object.
LUAGLUE_API void pushReturned(Call& call, const Input& pointer, bool isReference, ReturnPolicy policy,
                              void (*copy)(lua_State*, void*));

template <class Parameter>
concept TakesState = std::is_same_v<Parameter, ThisState> || std::is_same_v<Parameter, StateView> ||
                     std::is_same_v<Parameter, lua_State*>;

template <class Parameter>
inline constexpr bool takesArgument =
    !TakesState<std::remove_cvref_t<Parameter>> && !std::is_same_v<std::remove_cvref_t<Parameter>, Arguments>;

/// Whether a `T` travels in a slot itself, and not behind the slot's pointer.
template <class T>
concept Scalar = std::is_arithmetic_v<T> || (!UsesDefaultCodec<T> && detail::Ranged<T>);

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
        return {{Kind::Object, isWritten}, &typeInfo<Plain>, {}, nullptr};
    } else {
        static_assert(!isWritten || std::is_base_of_v<Object, Plain>,
                      "the script would not see what is written to this parameter: return the value");
        ParameterInfo info{{.kind = Kind::Custom}, nullptr, luaNameOf<Plain>(), nullptr};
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

/// The value for a parameter `P`, which is argument `index` if it takes one.
template <class P>
decltype(auto) argumentFor(Call& call, int index) {
    using Plain = std::remove_cvref_t<P>;
    if constexpr (TakesState<Plain>) {
        return Plain(ThisState{call.state()});
    } else if constexpr (std::is_same_v<Plain, Arguments>) {
        return Arguments(call.state(), index);
    } else if constexpr (Scalar<Plain>) {
        return call.arg<Plain>(index);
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

/// A copy is compiled only where it may be wanted, since std::is_copy_constructible is true of many classes that cannot
/// be copied.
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

template <class T>
inline constexpr bool isNewObject = takesArgument<T> && Native<T>;
template <>
inline constexpr bool isNewObject<DataMember> = false;
template <class T>
inline constexpr bool isNewObject<std::unique_ptr<T>> = true;

/// Whether `T` is a template with a pointer to an object among its arguments, at any depth.
template <class T>
inline constexpr bool holdsPointer = std::is_pointer_v<T> && Pointee<std::remove_pointer_t<T>>;
template <template <class...> class Container, class... Elements>
inline constexpr bool holdsPointer<Container<Elements...>> =
    ReferenceWrapper<Container<Elements...>> || (holdsPointer<std::remove_const_t<Elements>> || ...);
template <class T, class Deleter>
inline constexpr bool holdsPointer<std::unique_ptr<T, Deleter>> = true;
template <class T, std::size_t N>
inline constexpr bool holdsPointer<std::array<T, N>> = holdsPointer<T>;

/// Pushes a result whose declared type is `R`, and returns how many Lua values that is.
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

/// The receiver of a member function comes first among `Parameters`.
template <class Result, class... Parameters>
struct Shape {
    static constexpr int count = (0 + ... + (takesArgument<Parameters> ? 1 : 0));
    static_assert(count <= maxArguments, "a bound function has at most 24 parameters: end them with Arguments");

    /// For each parameter, the number of its argument, or of the next argument if it takes none.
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

    /// The parameters that take an argument. A function, so that no codec is chosen before the end of the source file.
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

    /// The filler of argument `Index`, from a `Source`.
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

/// `Self` where that is derived from `Owner`, so that a member of a base that is not bound can be bound too.
template <class Self, class Owner>
using Receiver = std::conditional_t<std::is_base_of_v<Owner, Self>, Self, Owner>;

// Only declared: each gives the Shape of one kind of callable. A pointer that is noexcept converts to one that is not.
template <class Self, class R, class... P>
Shape<R, P...> shapeOf(R (*)(P...));
template <class Self, class R, class Owner, class... P>
Shape<R, Receiver<Self, Owner>&, P...> shapeOf(R (Owner::*)(P...));
template <class Self, class R, class Owner, class... P>
Shape<R, Receiver<Self, Owner>&, P...> shapeOf(R (Owner::*)(P...) &);
template <class Self, class R, class Owner, class... P>
Shape<R, const Receiver<Self, Owner>&, P...> shapeOf(R (Owner::*)(P...) const);
template <class Self, class R, class Owner, class... P>
Shape<R, const Receiver<Self, Owner>&, P...> shapeOf(R (Owner::*)(P...) const&);
template <class R, class Owner, class... P>
Shape<R, P...> shapeOfOperator(R (Owner::*)(P...));
template <class R, class Owner, class... P>
Shape<R, P...> shapeOfOperator(R (Owner::*)(P...) const);
template <class Self, class Callable>
auto shapeOf(const Callable&) -> decltype(shapeOfOperator(&Callable::operator()));

template <class Shape, class... Values>
void addOption(Binding& binding, Defaults<Values...> defaults) {
    constexpr int first = Shape::count - static_cast<int>(sizeof...(Values)) + 1;
    static_assert(first >= 1, "there are more defaults than parameters");
    [&]<std::size_t... Positions>(std::index_sequence<Positions...>) {
        (binding.addDefault(Shape::template filler<first + static_cast<int>(Positions), Values>(),
                            erase(std::move(std::get<Positions>(defaults.values)))),
         ...);
    }(std::index_sequence_for<Values...>{});
}

template <class Shape, class Make>
void addOption(Binding& binding, DefaultFactory<Make> factory) {
    addOption<Shape>(binding, Defaults<DefaultFactory<Make>>(std::move(factory)));
}

template <class Shape>
void addOption(Binding& binding, ReturnPolicy policy) {
    binding.options.policy = policy;
}

template <class Shape>
void addOption(Binding& binding, std::string_view doc) {
    binding.options.doc = doc;
}

template <class Shape>
void addOption(Binding& binding, const BindingOptions& options) {
    binding.addOptions(options);
}

/// `Self` is the class whose table is being filled, or void.
template <class Self, class Callable, class... Options>
Binding makeBinding(Callable&& callable, Options&&... options) {
    using Plain = std::decay_t<Callable>;
    static_assert(
        requires(Plain plain) { shapeOf<Self>(plain); },
        "a bound callable needs one signature: no auto parameters, and no overloads of operator()");
    using Found = decltype(shapeOf<Self>(std::declval<Plain>()));
    static_assert(
        !std::is_same_v<Found, Shape<int, lua_State*>>,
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

LUAGLUE_API Object makeRawFunction(StateRef state, lua_CFunction function);

/// A lambda gets a frame that turns its exceptions into Lua errors. It can still raise and yield.
template <class Callable>
lua_CFunction rawFunctionOf([[maybe_unused]] const Callable& callable) {
    if constexpr (Lambda<Callable>) {
        return [](lua_State* state) {
            return detail::raisingExceptions(state, nullptr, [state] { return Callable()(state); });
        };
    } else {
        return callable;
    }
}

template <class Callable>
Object makeFunction(StateRef state, const Input& name, Callable&& callable) {
    if constexpr (std::is_base_of_v<Object, std::decay_t<Callable>>) {
        return Function(callable);
    } else if constexpr (std::is_convertible_v<Callable, lua_CFunction>) {
        return makeRawFunction(state, rawFunctionOf(callable));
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
