#include "objects/Links.hpp"

#include "objects/Cursors.hpp"
#include "objects/References.hpp"

#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace lua_glue {
namespace detail {
namespace {

RegistryKey ownerlessAnchorsKey;
RegistryKey weakKeysKey;
RegistryKey keptKey;

template <class T>
std::string tagged(char tag, const T& value) {
    std::string key(1, tag);
    return key.append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::string memberPrefix(TypeId type, const void* address) { return tagged('.', type) + slotFor(address); }

/// Stores `value` under `key` in the anchor table of the userdata `owner`, if that table is small and has the key
/// already. Overwriting an entry allocates nothing, so it needs no protected call. Needs three free stack slots.
LUAGLUE_INLINE bool replaceAnchor(lua_State* state, const Value& owner, std::string_view key,
                                  const Value& value) noexcept {
    constexpr std::size_t mostNodes = 8;
    const Value& anchors = static_cast<Userdata*>(owner.object)->userValues()->value;
    const auto* table = anchors.tag == Tag::Table ? static_cast<const Table*>(anchors.object) : nullptr;
    if (!table || table->nodeCount() > mostNodes) return false;
    for (const Node& node : std::span(table->nodes, table->nodeCount())) {
        if (isNil(node.tag) || node.keyTag != Tag::ShortString) continue;
        if (!hasLetters(*static_cast<const ShortString*>(node.key), key)) continue;
        pushCopy(state, anchors);
        pushCollectable(state, Tag::ShortString, node.key);
        pushCopy(state, value);
        lua_rawset(state, -3);
        quick::pop(state);
        return true;
    }
    return false;
}

/// The handle of `value`, if it is an open owner whose object has no flag and is not shared with native code.
LUAGLUE_INLINE const Handle* plainOwner(const Value& value) noexcept {
    const Form* form = cachedForm(value);
    if (!form || form->storage != Storage::Owner) return nullptr;
    const auto* handle = static_cast<const Handle*>(memoryOf(value));
    return handle->control->flags == 0 && !controlOf(*handle).shared ? handle : nullptr;
}

/// With the holder's owner and a value on top of the stack, pops the value and stores it under `key` in the anchor
/// table.
void setAnchor(lua_State* state, const Control& control, std::string_view key) {
    const Value* owner = quick::checkStack(state, 3) ? peek(state, -2) : nullptr;
    const Form* form = owner ? cachedForm(*owner) : nullptr;
    if (form && form->storage == Storage::Owner && replaceAnchor(state, *owner, key, owner[1]))
        return quick::pop(state);
    lua_pushvalue(state, -2);
    protect(state, 2, 0, [&](lua_State* inner) {
        pushAnchorTable(inner, 2, control);
        lua_pushlstring(inner, key.data(), key.size());
        lua_pushvalue(inner, 1);
        lua_rawset(inner, -3);
    });
}

/// Drops a link of the holder whose owner is on top of the stack. A failure to clear the anchor is ignored, since it
/// only delays a collection.
void unlink(lua_State* state, Control& control, std::string_view key) {
    control.dropLink(key);
    const int top = lua_gettop(state);
    try {
        lua_pushnil(state);
        setAnchor(state, control, key);
    } catch (...) {
        lua_settop(state, top);
    }
}

/// The slots of a movable holder, such as an element of a vector, are named by its address. The link under `key` may
/// therefore belong to another element that has since moved away, and that still uses the target. If so, this copies
/// the link to a slot named after the target, and returns the copy. Otherwise it returns null.
const StoredLink* keepLinkOfEarlierHolder(Control& control, const void* address, std::string_view key) {
    control.hasMovableHolders = true;
    control.flags |= Control::Volatile;
    const auto earlier = control.links.find(key);
    if (earlier == control.links.end()) return nullptr;
    const Link link = earlier->second;
    const bool hasStayed = control.lastChanged == address && link.generation >= control.movedAt;
    if (hasStayed || link.generation == control.generation) return nullptr;
    const std::string retired = "moved" + slotFor(link.address);
    control.setLink(retired, link);
    return &control.links.find(retired)->second;
}

/// Stores `link` in a slot of the holder at `index`, or clears the slot if `link` is empty. Anchors the owner of
/// `argument` there, unless `argument` is 0.
void store(lua_State* state, int index, std::string_view slot, std::optional<Link> link, int argument) {
    const Resolved value = index == theState ? Resolved{} : resolve(state, index);
    const Holder holder = Holder::push(state, index);
    Control& control = holder.control;
    const std::string joined = holder.prefix.empty() ? std::string() : holder.prefix + std::string(slot);
    const std::string_view key = joined.empty() ? slot : joined;
    const StoredLink* retired = value.isMovable() ? keepLinkOfEarlierHolder(control, value.object, key) : nullptr;
    if (link) {
        link->generation = control.generation;
        // A cursor is invalidated when its source changes, so it need not pin the source.
        link->pins = link->pins && !(link->target && &control.memoryOwner() == link->target);
    }
    link ? control.setLink(key, *link) : control.dropLink(key);
    if (retired && retired->target) anchorLink(state, control, std::string(retired->key), *retired->target);
    argument == 0 ? lua_pushnil(state) : pushOwnerAt(state, argument);
    setAnchor(state, control, key);
    quick::pop(state);
}

void link(lua_State* state, int holder, std::string_view slot, int argument, bool lends, bool isPrecaution = false) {
    const Resolved target = resolve(state, argument);
    if (!target.form) return store(state, holder, slot, std::nullopt, argument);
    if (!target.object && !target.control) target.reject(target.fault);
    Link link{target.control, target.object, target.form->type->size, target.isMovable(), lends};
    link.isPrecaution = isPrecaution;
    store(state, holder, slot, link, argument);
}

/// Drops the ordinary links of `holder`, whose owner is on top of the stack.
void dropAll(lua_State* state, const Holder& holder) {
    std::vector<std::string> keys;
    const auto& links = holder.control.links;
    for (auto link = links.lower_bound(holder.prefix); link != links.end(); ++link) {
        if (!link->first.starts_with(holder.prefix)) break;
        if (link->second.role == Link::Role::Retains) keys.push_back(link->first);
    }
    for (const std::string& key : keys) unlink(state, holder.control, key);
}

/// The slot of a link that is named after its target. A precaution has its own, so that it replaces no other link.
std::string slotOfTarget(const void* address, bool isPrecaution) {
    return slotFor(address) + (isPrecaution ? "?" : "");
}

/// Copies the ordinary links and the callbacks of `from` to `to`. Their owners are on top of the stack, and are popped.
/// With `keepsSlots`, the links keep their slot names. If `from` is a copied value or struct, the links of the other
/// parts of its owner become precautions.
void copyLinks(lua_State* state, const Holder& to, const Holder& from, bool keepsSlots, bool isCopiedValue) {
    const bool hasCallbacks = (from.control.flags & Control::RunsLua) != 0;
    if (from.control.links.empty() && !hasCallbacks) return lua_pop(state, 2);
    // A link that belongs to another part of the source's object gets a slot named after its target, so it replaces
    // nothing.
    std::vector<std::pair<std::string, std::string>> keys;
    std::vector<Link> links;
    for (const auto& [key, link] : from.control.links) {
        if (link.role != Link::Role::Retains) continue;
        const bool own = key.starts_with(from.prefix);
        Link& copy = links.emplace_back(link);
        copy.isPrecaution = link.isPrecaution || (isCopiedValue && !own);
        keys.emplace_back(key, to.prefix + (own && keepsSlots ? key.substr(from.prefix.size())
                                                              : slotOfTarget(link.address, copy.isPrecaution)));
    }
    for (std::size_t i = 0; i < links.size(); ++i) to.control.setLink(keys[i].second, links[i]);
    if (hasCallbacks) to.control.markRunsLua();

    protect(state, 2, 0, [&](lua_State* inner) {
        pushAnchorTable(inner, 1, to.control);
        pushAnchorTable(inner, 2, from.control);
        for (std::size_t i = 0; i < keys.size(); ++i) {
            lua_pushlstring(inner, keys[i].second.data(), keys[i].second.size());
            lua_pushlstring(inner, keys[i].first.data(), keys[i].first.size());
            lua_rawget(inner, 4);
            lua_rawset(inner, 3);
        }
        if (!hasCallbacks || lua_rawequal(inner, 3, 4) != 0) return;
        lua_pushvalue(inner, 3);
        makeAnchorsWeak(inner);
        for (lua_pushnil(inner); lua_next(inner, 4) != 0; lua_pop(inner, 1)) {
            if (!lua_istable(inner, -2)) continue;
            lua_pushvalue(inner, -2);
            lua_pushvalue(inner, -2);
            lua_rawset(inner, 3);
        }
    });
}

}  // namespace

void pushAnchorTable(lua_State* state, int owner, const Control& control) {
    const Form* form = formOf(state, owner);
    const bool hasOwner = form && form->storage == Storage::Owner;
    if (hasOwner) {
        lua_getiuservalue(state, owner, 1);
    } else {
        pushRegistryTable(state, &ownerlessAnchorsKey);
        lua_rawgetp(state, -1, &control);
    }
    if (lua_isnil(state, -1)) {
        lua_pop(state, 1);
        lua_createtable(state, 0, 1);
        lua_pushvalue(state, -1);
        if (hasOwner) {
            lua_setiuservalue(state, owner, 1);
        } else {
            lua_rawsetp(state, -3, &control);
        }
    }
    if (!hasOwner) lua_remove(state, -2);
}

void anchorLink(lua_State* state, const Control& holder, std::string_view key, const Control& target) {
    pushLastOwner(state, holder);
    pushLastOwner(state, target);
    setAnchor(state, holder, key);
    lua_pop(state, 1);
}

bool replaceLink(lua_State* state, std::string_view slot, int argument) {
    if (!quick::isEnabled() || !quick::checkStack(state, 3)) return false;
    const Value* frame = frameOf(state);
    const Handle* holder = plainOwner(frame[1]);
    const Handle* target = plainOwner(frame[argument]);
    if (!holder || !target || !replaceAnchor(state, frame[1], slot, frame[argument])) return false;
    Control& control = controlOf(*holder);
    control.setLink(slot, {.target = &controlOf(*target),
                           .address = target->address,
                           .size = cachedForm(frame[argument])->type->size,
                           .generation = control.generation});
    return true;
}

void removeLink(lua_State* state, Control& holder, std::string_view key) {
    const Use use(&holder);
    pushLastOwner(state, holder);
    unlink(state, holder, key);
    lua_pop(state, 1);
}

void makeAnchorsWeak(lua_State* state) {
    pushRegistryTable(state, &weakKeysKey, "k");
    lua_getmetatable(state, -1);
    lua_setmetatable(state, -3);
    lua_pop(state, 1);
}

void pushInnerTable(lua_State* state) {
    lua_pushvalue(state, -1);
    if (lua_rawget(state, -3) == LUA_TNIL) {
        lua_pop(state, 1);
        lua_newtable(state);
        lua_pushvalue(state, -2);
        lua_pushvalue(state, -2);
        lua_rawset(state, -5);
    }
    lua_remove(state, -2);
}

void keepWhileReachable(lua_State* state) {
    protect(state, 2, 0, [](lua_State* inner) {
        if (lua_isnil(inner, 2)) return;
        pushRegistryTable(inner, &keptKey, "k");
        lua_pushvalue(inner, 1);
        pushInnerTable(inner);
        lua_pushvalue(inner, 2);
        lua_pushboolean(inner, 1);
        lua_rawset(inner, -3);
    });
}

void retainWithLinks(lua_State* state, int holder, int argument, bool isCopied) {
    const Resolved target = resolve(state, argument);
    if (!target.control || !target.object || (target.control->flags & Control::CallbackLoans) != 0) return;
    link(state, holder, slotOfTarget(target.object, isCopied), argument, false, isCopied);
    const Holder to = Holder::push(state, holder);
    copyLinks(state, to, Holder::push(state, argument), false, isCopied && target.form->type->hasValueSemantics());
}

void keepLinks(lua_State* state, const std::vector<Link>& links) {
    const Holder holder = Holder::push(state, -1);
    for (const Link& link : links) holder.control.setLink(slotFor(link.address), link);
    for (const Link& link : links) {
        pushLastOwner(state, *link.target);
        setAnchor(state, holder.control, slotFor(link.address));
    }
    lua_pop(state, 1);
}

// Must not allocate in Lua, not even stack space: native code has already stored the pointer, so creating the link must
// not fail.
Holder Holder::push(lua_State* state, int index) {
    const Resolved value = index == theState ? Resolved{} : resolve(state, index);
    // The running call may have invalidated this reference, but its owner still exists and can hold the link.
    if (value.fault && !value.control) value.reject(value.fault);
    if (!value.control) {
        lua_pushnil(state);
        return {*World::of(state).statics, value.form ? memberPrefix(value.form->id, value.object) : ""};
    }
    pushOwnerAt(state, index);
    const Reference* reference = value.reference();
    if (!reference) return {*value.control, ""};
    return {*value.control, memberPrefix(value.form->id, value.object ? value.object : reference->address)};
}

}  // namespace detail

using detail::Holder;

std::string slotFor(std::string_view name) { return "'" + std::string(name); }
std::string slotFor(lua_Integer number) { return detail::tagged('#', number); }
std::string slotFor(const void* object) { return detail::tagged('@', object); }

void Call::requireRetainable(int argument) {
    if (isExact() || detail::quick::isNil(state_, argument)) return;
    const detail::Resolved value = detail::resolve(state_, argument);
    // This call may have invalidated a reference into its receiver, but the reference's owner can still be retained.
    const bool isItself = value.object ? value.contains(slot(argument).pointer) : value.control != nullptr;
    if (!isItself) fail("argument %d is kept, so it cannot be a conversion", argument);
    if (value.control && (value.control->flags & detail::Control::CallbackLoans) != 0) {
        fail("argument %d is kept, but it is only lent to a callback", argument);
    }
    const bool mayBeFreed = value.control && (value.isMovable() || value.control->parent);
    if (mayBeFreed && value.control->mutatingCall && value.control->mutatingCall != detail::BusyScope::innermost()) {
        fail("argument %d is kept, but a call that has not returned may free it", argument);
    }
}

void Call::requireLendable(int holder, int argument) {
    requireRetainable(argument);
    detail::Control* target = detail::resolve(state_, argument).control;
    if (!target) return;
    const detail::Control* receiver = holder == theState ? nullptr : detail::resolve(state_, holder).control;
    const std::size_t own = receiver && receiver->linksTo(*target) ? 1 : 0;
    if (!detail::collectUntil(state_, *target, [own](const detail::Control& used) { return used.holders <= own; })) {
        fail("another thread will read argument %d, but another object still uses it", argument);
    }
}

void Call::retain(int holder, std::string_view slot, int argument) {
    detail::link(state_, holder, slot, argument, false);
}

void Call::lend(int holder, std::string_view slot, int argument) { detail::link(state_, holder, slot, argument, true); }

void Call::retain(int holder, std::string_view slot, const std::shared_ptr<const void>& data, std::size_t size) {
    detail::store(state_, holder, slot, detail::Link{.address = data.get(), .size = size, .data = data}, 0);
}

void Call::release(int holder, std::string_view slot) {
    const Holder found = Holder::push(state_, holder);
    detail::unlink(state_, found.control, found.prefix + std::string(slot));
    lua_pop(state_, 1);
}

void Call::releaseAll(int holder) {
    detail::dropAll(state_, Holder::push(state_, holder));
    lua_pop(state_, 1);
}

void Call::inherit(int holder, int source) {
    if (lua_isnil(state_, holder) || !detail::resolve(state_, source).control) return;
    holder = lua_absindex(state_, holder);
    const Holder to = Holder::push(state_, holder);
    // Only a copy of the same class has the same slots. Any other holder retains the source itself, and all its links.
    if (detail::formOf(state_, holder)->id == detail::formOf(state_, source)->id) {
        const bool isValue = detail::formOf(state_, source)->type->hasValueSemantics();
        detail::copyLinks(state_, to, Holder::push(state_, source), true, isValue);
        detail::Control* original = detail::resolve(state_, source).control;
        if (!original || original->sources.empty()) return;
        // A new copy of a cursor is a cursor too. An existing object that is assigned a cursor pins the cursor's
        // sources.
        const bool isNew = holder > count_ && holder == lua_gettop(state_);
        return isNew ? detail::addSource(state_, *original) : detail::retainWithLinks(state_, holder, source);
    }
    lua_pop(state_, 1);
    detail::retainWithLinks(state_, holder, source);
}

void Call::inherit(int holder, TypeId memberType, const void* member, int source) {
    const detail::Resolved value = detail::resolve(state_, source);
    if (value.object == member) return;
    Holder to = Holder::push(state_, holder);
    to.prefix = detail::memberPrefix(memberType, member);
    detail::dropAll(state_, to);
    if (value.control && !value.control->sources.empty()) {
        lua_pop(state_, 1);
        return retain(holder, to.prefix, source);
    }
    if (value.control && value.form->id == memberType) {
        return detail::copyLinks(state_, to, Holder::push(state_, source), true, value.form->type->hasValueSemantics());
    }
    lua_pop(state_, 1);
    detail::retainWithLinks(state_, holder, source);
}

// The class's `size` rule may miss memory that `holdsAtLeast` reported for the original.
void Call::measureCopy() noexcept {
    const detail::Control* original = detail::resolve(state_, 1).control;
    detail::Control* copy = original ? detail::resolve(state_, theResult).control : nullptr;
    if (copy && copy->type == original->type) copy->countAtLeast(original->bytes);
}

void Call::measure(int argument) noexcept {
    if (mode_ == Mode::FastPath && argument > 0) {
        // The fast path has just checked that the handle is open, and no Lua code has run since.
        const detail::Value& value = detail::frameOf(state_)[argument];
        const detail::Form* form = detail::cachedForm(value);
        if (form && form->storage == detail::Storage::Owner) {
            return detail::controlOf(*static_cast<const detail::Handle*>(detail::memoryOf(value))).measure();
        }
    }
    if (detail::Control* control = detail::resolve(state_, argument).control) control->measure();
}

}  // namespace lua_glue
