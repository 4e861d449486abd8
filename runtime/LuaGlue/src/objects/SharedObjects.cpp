#include "objects/SharedObjects.hpp"

#include "objects/References.hpp"

#include <mutex>
#include <utility>

namespace lua_glue::detail {
namespace {

/// Deletes an object that a script made and has since shared.
struct ScriptObject {
    void* object = nullptr;
    void (*destroy)(void*) = nullptr;

    ~ScriptObject() {
        if (destroy) destroy(object);
    }
};

/// A control block's share in an object. Its destructor runs just before the block's links are dropped, and saves them
/// if the object survives.
struct BlockOwner : SharedOwner {
    Control* control = nullptr;
    Share* share = nullptr;

    ~BlockOwner() {
        share->control = nullptr;
        share->isConst = (control->flags & Control::Const) != 0;
        share->runsLua = (control->flags & Control::RunsLua) != 0;
        // Taken out first: the object's destructor may run Lua and so a sweep, which must not free what the object
        // still uses.
        auto earlier = std::exchange(share->kept, {});
        const std::weak_ptr<void> watch = object;
        object.reset();
        const std::shared_ptr<void> survivor = watch.lock();
        if (!survivor) return;
        share->kept.merge(earlier);
        for (const auto& [key, link] : control->links) {
            try {
                Link kept{nullptr, link.address, link.size, link.pins, link.lends, link.data};
                if (link.target) kept.data = SharedObjects::sharedObjectOf(*link.target);
                share->kept[key] = std::move(kept);
            } catch (const std::bad_alloc&) {
                if (link.target) link.target->destroy = nullptr;  // Leaks the target, so nothing dangles.
            }
        }
    }
};

/// Erases the records of expired objects. Repeats, because erasing a record can release other objects.
void dropExpired(SharedObjects::Shares& shares) {
    while (std::erase_if(shares, [](const auto& entry) { return entry.first.expired(); }) != 0) {
    }
}

}  // namespace

SharedObjects::~SharedObjects() {
    static std::mutex mutex;
    // Never destroyed, because a static object may be among the survivors.
    alignas(Shares) static std::byte storage[sizeof(Shares)];
    static Shares& survivors = *new (storage) Shares;
    Shares earlier;
    {
        const std::scoped_lock lock(mutex);
        earlier.swap(survivors);
    }
    const auto merge = [](Shares& into, Shares& from) {
        into.merge(from);
        for (auto& [object, share] : from) {
            for (auto& [slot, kept] : share.kept) into[object].kept[slot + slotFor(kept.data.get())] = std::move(kept);
        }
    };
    merge(shares, earlier);
    dropExpired(shares);
    std::erase_if(shares, [](const auto& entry) { return entry.second.kept.empty(); });
    const std::scoped_lock lock(mutex);
    merge(survivors, shares);
}

SharedObjects& SharedObjects::of(World& world) {
    if (!world.shares) world.shares = std::make_shared<SharedObjects>();
    return *world.shares;
}

Share& SharedObjects::entryOf(const std::shared_ptr<void>& object, const Class& type) {
    Share& share = shares[object];
    if (share.id == 0) {
        share.id = ++lastId;
        share.type = &type;
        share.object = object.get();
    }
    return share;
}

void SharedObjects::attach(Control& control, Share& share, std::shared_ptr<void> object) {
    const auto owner = std::make_shared<BlockOwner>();
    owner->control = &control;
    owner->share = &share;
    owner->object = std::move(object);
    control.shared = owner;
    share.control = &control;
}

Control& SharedObjects::createBlock(World& world, Share& share, std::shared_ptr<void> object) {
    Control& control = *Control::create(world, share.type, share.object, nullptr);
    try {
        attach(control, share, std::move(object));
    } catch (...) {
        control.release();
        throw;
    }
    control.flags |= (share.runsLua ? Control::RunsLua : 0U) | (share.isConst ? Control::Const : 0U);
    return control;
}

// Uses a work list, because a script can build a chain of links that would overflow the stack in a recursion.
void SharedObjects::restoreLinks(Share& first) {
    for (std::vector<Share*> pending{&first}; !pending.empty();) {
        Share& share = *pending.back();
        pending.pop_back();
        for (auto kept = share.kept.begin(); kept != share.kept.end(); kept = share.kept.erase(kept)) {
            Link link = kept->second;
            if (!link.data) continue;
            const auto found = shares.find(link.data);
            Share* target = found == shares.end() ? nullptr : &found->second;
            const bool isNew = target && !target->control;
            if (isNew) {
                pending.push_back(target);
                createBlock(*share.control->world, *target, found->first.lock());
            }
            if (target && target->control->uses != 0 && (target->control->flags & Control::Closed) == 0) {
                link.target = target->control;
                link.data = nullptr;
            }
            share.control->setLink(kept->first, link);
            if (isNew) link.target->release();
        }
    }
}

std::shared_ptr<void> SharedObjects::sharedObjectOf(Control& control) {
    if (control.shared) return control.shared->object;
    if (!control.destroy || !control.object) return nullptr;
    const auto holder = std::make_shared<ScriptObject>();
    std::shared_ptr<void> object(holder, control.object);
    attach(control, of(*control.world).entryOf(object, *control.type), object);
    // Ownership moves last, so the block still owns the object if anything above throws.
    holder->object = control.object;
    holder->destroy = std::exchange(control.destroy, nullptr);
    return object;
}

void anchorIfShared(lua_State* state, const Control& control) noexcept {
    SharedOwner& owner = *control.shared;
    if (owner.isAnchored || owner.object.use_count() == 1 || lua_checkstack(state, LUA_MINSTACK) == 0) return;
    const int top = lua_gettop(state);
    const lua_Integer id = control.world->shares->shares.find(owner.object)->second.id;
    if (lua_rawgetp(state, LUA_REGISTRYINDEX, &sharedAnchorsKey) == LUA_TTABLE &&
        lua_rawgeti(state, -1, id) == LUA_TBOOLEAN) {
        pushLastOwner(state, control);
        if (!lua_isnil(state, -1)) {
            lua_getiuservalue(state, -1, 1);
            lua_rawseti(state, top + 1, id);
        }
    }
    owner.isAnchored = true;
    lua_settop(state, top);
}

}  // namespace lua_glue::detail
