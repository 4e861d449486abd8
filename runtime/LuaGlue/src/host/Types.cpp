#include "host/Types.hpp"

#include <LuaGlue/Values/Codecs.hpp>

#include "objects/HostLoans.hpp"

namespace lua_glue {

detail::HostTypes& detail::HostTypes::of(World& world) {
    if (!world.hostTypes) world.hostTypes = std::make_shared<HostTypes>();
    return *world.hostTypes;
}

namespace host {
namespace {

Match refuseUnbound(const TypeInfo& type, Why* why) noexcept {
    return refuse(why, "%.*s is not bound in this state: open its module, call BindClass, or include its Codec",
                  static_cast<int>(type.name.size()), type.name.data());
}

const NamedType* findEnum(lua_State* state, TypeId key) {
    detail::World* world = detail::World::find(state);
    return world ? findGenerated(*world, key) : nullptr;
}

}  // namespace

const NamedType* findGenerated(detail::World& world, TypeId key) {
    detail::HostTypes& types = detail::HostTypes::of(world);
    for (; types.indexedUnits < world.units.size(); ++types.indexedUnits) {
        for (const NamedType& type : world.units[types.indexedUnits]->types) types.generated.emplace(type.key, &type);
    }
    const auto found = types.generated.find(key);
    return found == types.generated.end() ? nullptr : found->second;
}

const detail::Class* findClass(detail::World& world, TypeId key) {
    // For most classes the id equals the key, since headers spell most names as the compiler does.
    if (const detail::Class* type = world.findClass(key)) return type;
    const NamedType* generated = findGenerated(world, key);
    return generated ? world.findClass(generated->id) : nullptr;
}

const detail::Class& classOf(detail::World& world, const TypeInfo& type) {
    const detail::Class* found = findClass(world, type.key);
    if (found && found->size == type.size) return *found;
    if (found) fail("%s was bound with another size: two classes have that name, or the headers differ", found->name);
    Why why;
    refuseUnbound(type, &why);
    fail("%s", why.text);
}

const detail::Class& classOf(lua_State* state, const TypeInfo& type) { return classOf(detail::World::of(state), type); }

Match matchNative(lua_State* state, int index, const TypeInfo& type, Passing passing, Why* why) {
    const detail::Class* found = findClass(detail::World::of(state), type.key);
    if (!found) return refuseUnbound(type, why);
    switch (passing) {
        case Passing::Copy:
            return detail::matchClass(state, index, found->id, false, why);
        case Passing::ShareToRead:
        case Passing::Share:
            return detail::matchShared(state, index, found->id, passing == Passing::Share, why);
        case Passing::Take:
        case Passing::TakeExactly:
            return detail::matchOwned(state, index, found->id, passing == Passing::TakeExactly, why);
        default:
            // A converted temporary would dangle, so only a real object is accepted.
            if (detail::toObject(state, index, found->id, passing == Passing::Write, nullptr)) return Match::Exact;
            return detail::matchClass(state, index, found->id, true, why);
    }
}

bool pushIfBare(lua_State* state, const TypeInfo& type, const void* object) {
    detail::World& world = detail::World::of(state);
    const detail::Class& found = classOf(world, type);
    if (!found.isValue) return false;
    const NamedType* generated = findGenerated(world, type.key);
    if (!generated) fail("%s was generated with a compiler that spells its name differently", found.name);
    detail::pushBare(state, found.id, object, found.size, generated->nestedCount);
    return true;
}

void pushSharedObject(lua_State* state, const TypeInfo& type, const std::shared_ptr<void>& object,
                      detail::Sharing sharing) {
    if (!object) return lua_pushnil(state);
    detail::World& world = detail::World::of(state);
    const detail::Class& found = classOf(world, type);
    sharing.id = found.id;
    if (!found.isValue) return detail::pushShared(state, object, sharing);
    // A value class has no control block that could share it, so it becomes a loan with an attached owner.
    reserveStack(state, LUA_MINSTACK);
    detail::pushHostLoan(state, world, found, object.get(), sharing.readOnly);
    detail::attachOwner(*detail::resolve(state, -1).control, object);
}

Match matchEnum(lua_State* state, int index, TypeId key, lua_Integer low, lua_Integer high, Why* why) {
    if (const NamedType* generated = findEnum(state, key)) return generated->check(state, index, why);
    lua_Integer value = 0;
    return matchInteger(state, index, low, high, value, why);
}

lua_Integer enumOffset(lua_State* state, TypeId key) {
    const NamedType* generated = findEnum(state, key);
    return generated ? generated->offset : 0;
}

}  // namespace host
}  // namespace lua_glue
