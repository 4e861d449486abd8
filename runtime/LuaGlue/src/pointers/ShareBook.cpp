#include "pointers/ShareBook.hpp"

#include <mutex>
#include <utility>

namespace lua_glue::detail {
namespace {

/// An object that Lua made.
struct Made {
    void* object = nullptr;
    void (*destroy)(void*) = nullptr;

    ~Made() {
        if (destroy) destroy(object);
    }
};

/// A block's part in its object. It goes just before the block's links do.
struct Stake {
    Control* control = nullptr;
    Share* share = nullptr;
    std::shared_ptr<void> object;

    ~Stake() {
        share->control = nullptr;
        share->reentrant = (control->flags & Control::Reentrant) != 0;
        // The destructor may run Lua, and so a sweep, which must not free what it uses.
        auto earlier = std::exchange(share->kept, {});
        const std::weak_ptr<void> watch = object;
        object.reset();
        const std::shared_ptr<void> survivor = watch.lock();
        if (!survivor) return;
        share->kept.merge(earlier);
        for (const auto& [key, link] : control->links) {
            try {
                if (link.data) share->kept[key] = link.data;
                if (link.target) share->kept[key] = ShareBook::sharedObjectOf(*link.target);
            } catch (const std::bad_alloc&) {
                if (link.target) link.target->destroy = nullptr;  // Better lost than dangling.
            }
        }
    }
};

/// Drops the entries of objects that are gone, and of those that only they kept.
void dropExpired(ShareBook::Shares& shares) {
    while (std::erase_if(shares, [](const auto& entry) { return entry.first.expired(); }) != 0) {
    }
}

}  // namespace

ShareBook::~ShareBook() {
    static std::mutex mutex;
    // Never destroyed: a static object may be among them.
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
            for (auto& [slot, kept] : share.kept) into[object].kept[slot + slotFor(kept.get())] = std::move(kept);
        }
    };
    merge(shares, earlier);
    dropExpired(shares);
    std::erase_if(shares, [](const auto& entry) { return entry.second.kept.empty(); });
    const std::scoped_lock lock(mutex);
    merge(survivors, shares);
}

ShareBook& ShareBook::of(World& world) {
    if (!world.shares) world.shares = std::make_shared<ShareBook>();
    return *world.shares;
}

Share& ShareBook::entryOf(const std::shared_ptr<void>& object, const Class& type) {
    Share& share = shares[object];
    if (share.id == 0) {
        share.id = ++lastId;
        share.type = &type;
        share.object = object.get();
    }
    return share;
}

void ShareBook::attach(Control& control, Share& share, std::shared_ptr<void> object) {
    const auto stake = std::make_shared<Stake>();
    stake->control = &control;
    stake->share = &share;
    stake->object = std::move(object);
    control.shared = stake;
    share.control = &control;
}

std::shared_ptr<void> ShareBook::sharedObjectOf(Control& control) {
    if (control.shared) return std::static_pointer_cast<Stake>(control.shared)->object;
    if (!control.destroy || !control.object) return nullptr;
    const auto made = std::make_shared<Made>();
    std::shared_ptr<void> object(made, control.object);
    attach(control, of(*control.world).entryOf(object, *control.type), object);
    // Last, so that the block still owns the object if anything above throws.
    made->object = control.object;
    made->destroy = std::exchange(control.destroy, nullptr);
    return object;
}

}  // namespace lua_glue::detail
