#include "calls/SoleOverload.hpp"

#include <LuaGlue/Dispatch.hpp>

namespace lua_glue::detail {
namespace {

/// The conversion that `fitArguments` would choose for `value`, if its fast path succeeds. Null if it has none.
LUAGLUE_INLINE const Conversion* conversionInPlace(lua_State* state, const Value& value,
                                                   const Parameter& parameter) noexcept {
    if (parameter.writable || parameter.nullable) return nullptr;
    // A value whose class has no bases cannot pass for an object of another class.
    const Form* form = cachedForm(value);
    if (form ? form->storage != Storage::Bare || form->type->bases.size != 0 : value.tag != Tag::Table) return nullptr;
    const World* world = World::find(state);
    const Class* type = world ? world->findClass(parameter.id) : nullptr;
    if (!type || (!form && type->assembly != Assembly::No)) return nullptr;
    for (const Conversion& conversion : type->conversions) {
        // A plain table beats any constructor, and among constructors the first wins.
        const bool mayApply = form ? conversion.source == form->id || (conversion.source == 0 && !conversion.needsTable)
                                   : conversion.needsTable;
        if (mayApply) return conversion.constructInPlace ? &conversion : nullptr;
    }
    return nullptr;
}

LUAGLUE_INLINE bool decodeAnyKind(const Value& value, const Parameter& parameter, Slot& slot) noexcept {
    if (parameter.kind == Kind::Object) return decodeExact<Kind::Object>(value, parameter, slot);
    if (parameter.kind == Kind::Value) return decodeExact<Kind::Value>(value, parameter, slot);
    if (parameter.kind == Kind::Number) return decodeExact<Kind::Number>(value, parameter, slot);
    if (parameter.kind == Kind::Integer) return decodeExact<Kind::Integer>(value, parameter, slot);
    return parameter.kind == Kind::Boolean && decodeExact<Kind::Boolean>(value, parameter, slot);
}

}  // namespace

bool decodeSole(Call& call, ConvertedArguments& converted) {
    const Parameter* parameters = call.overload()->parameters;
    const Value* arguments = frameOf(call.state()) + 1;
    struct {
        int position;
        const Conversion* conversion;
    } pending[maxArguments];
    int pendingCount = 0;
    for (int i = 0; i < call.count(); ++i) {
        if (decodeAnyKind(arguments[i], parameters[i], call.slot(i + 1))) continue;
        const bool isClass = parameters[i].kind == Kind::Value || parameters[i].kind == Kind::Object;
        const Conversion* conversion = isClass ? conversionInPlace(call.state(), arguments[i], parameters[i]) : nullptr;
        if (!conversion) return false;
        pending[pendingCount++] = {i, conversion};
    }
    constexpr std::size_t step = alignof(ConvertedArguments);
    std::size_t used = 0;
    for (int i = 0; i < pendingCount; ++i) {
        const Conversion& conversion = *pending[i].conversion;
        const int position = pending[i].position;
        if (conversion.alignment > step || conversion.size > sizeof converted.bytes - used) return false;
        void* storage = call.slot(position + 1).pointer = converted.bytes + used;
        // The frame is read anew, because an earlier constructor may have used Lua and moved the stack.
        if (!conversion.constructInPlace(frameOf(call.state())[position + 1], storage)) return false;
        used += (conversion.size + step - 1) / step * step;
    }
    return true;
}

}  // namespace lua_glue::detail
