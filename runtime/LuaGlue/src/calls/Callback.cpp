#include <LuaGlue/Callback.hpp>

#include "calls/CallbackRegistry.hpp"
#include "calls/Guard.hpp"
#include "calls/ProtectedCall.hpp"
#include "calls/RealTime.hpp"
#include "calls/RunningCallback.hpp"
#include "objects/Links.hpp"

#include <utility>

namespace lua_glue {
namespace {

using detail::Control;
using detail::Guard;

detail::RegistryKey tokensKey;
detail::RegistryKey functionsKey;

thread_local std::string_view labelInForce;

/// The extra bytes that the collector is charged for each callback. A callback's token and tables survive the
/// collection that finalizes its object, so Lua schedules the next cycle as if they were live.
constexpr std::size_t callbackCharge = 1024;

/// Pushes the table that maps callback ids to tokens, or returns false if it does not exist. Raises no Lua error.
bool pushTokens(lua_State* state, const Session& session) noexcept {
    if (!session.pushSessionTable(state)) return false;
    lua_rawgetp(state, -1, &tokensKey);
    lua_remove(state, -2);
    if (lua_istable(state, -1)) return true;
    lua_pop(state, 1);
    return false;
}

/// Creates the token of the callback `id` for the value at index 1, and adds the value to the weak table of functions.
void createToken(lua_State* state, const Session& session, lua_Integer id) {
    if (!pushTokens(state, session)) {
        if (!session.pushSessionTable(state)) fail("the Lua state has been shut down");
        lua_newtable(state);
        lua_pushvalue(state, -1);
        lua_rawsetp(state, -3, &tokensKey);
    }
    lua_createtable(state, 1, 0);
    lua_pushvalue(state, 1);
    lua_rawseti(state, -2, 1);
    lua_rawseti(state, -2, id);
    detail::pushRegistryTable(state, &functionsKey, "v");
    lua_pushvalue(state, 1);
    lua_rawseti(state, -2, id);
}

}  // namespace

void detail::CallbackRegistry::retire(lua_Integer id) noexcept {
    try {
        const std::scoped_lock lock(mutex_);
        retired_.push_back(id);
        hasRetired_ = true;
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the token then stays until shutdown
    }
}

void detail::CallbackRegistry::sweep(lua_State* state) noexcept {
    if (!hasRetired_ || lua_checkstack(state, 3) == 0 || !pushTokens(state, *session)) return;
    const std::scoped_lock lock(mutex_);
    // The weak table of functions is cleared too, since its entry would stay as long as the script holds the function.
    lua_rawgetp(state, LUA_REGISTRYINDEX, &functionsKey);
    for (const lua_Integer id : retired_) {
        for (const int table : {-2, -3}) {
            lua_pushnil(state);
            if (lua_istable(state, table)) {
                lua_rawseti(state, table, id);
            } else {
                lua_pop(state, 1);
            }
        }
    }
    retired_.clear();
    hasRetired_ = false;
    lua_pop(state, 2);
}

CallbackLabel::CallbackLabel(std::string_view label) noexcept : outer_(std::exchange(labelInForce, label)) {}

CallbackLabel::~CallbackLabel() { labelInForce = outer_; }

Callback::Callback(std::shared_ptr<Session> session, std::shared_ptr<detail::CallbackRegistry> registry,
                   const char* label)
    : session_(std::move(session)),
      registry_(std::move(registry)),
      label_(label),
      givenLabel_(labelInForce),
      id_(++registry_->lastId) {}

Callback::~Callback() { registry_->retire(id_); }

std::shared_ptr<Callback> Callback::hold(lua_State* state, int index, const char* label) {
    index = lua_absindex(state, index);
    reserveStack(state, LUA_MINSTACK);
    std::shared_ptr<Session> session = Session::of(state);
    if (!session) fail("the Lua state has been shut down");
    detail::World& world = detail::World::open(state);
    if (!world.callbacks) world.callbacks = std::make_shared<detail::CallbackRegistry>();
    world.callbacks->session = session;
    world.callbacks->world = &world;
    world.callbacks->sweep(state);

    std::shared_ptr<Callback> callback(new Callback(std::move(session), world.callbacks, label));
    lua_pushvalue(state, index);
    protect(state, 1, 0, [&](lua_State* inner) {
        world.chargeCollector(inner, callbackCharge);
        createToken(inner, *callback->session_, callback->id_);
    });
    if (Guard* guard = Guard::current(); guard && &guard->world() == &world)
        guard->newCallbacks.push_back(callback->id_);
    return callback;
}

bool Callback::push(lua_State* state) const noexcept {
    if (lua_rawgetp(state, LUA_REGISTRYINDEX, &functionsKey) == LUA_TTABLE) {
        lua_rawgeti(state, -1, id_);
        detail::quick::removeSecond(state);
    }
    if (!detail::quick::isNil(state, -1)) return true;
    lua_pop(state, 1);
    return false;
}

Outcome Callback::run(Mode mode, ErasedWork work, void* data) const noexcept {
    if (mode == Mode::RealTime) {
        const TryCallbackScope scope(*session_);
        return scope.active() ? runEntered(mode, work, data) : Outcome::Skipped;
    }
    const CallbackScope scope(*session_);
    if (scope.active()) return runEntered(mode, work, data);
    if (session_->isShutDown()) return Outcome::Skipped;
    session_->deferError(label(), "could not enter the Lua state");
    return Outcome::Failed;
}

bool Callback::hasCaller() const noexcept { return Guard::current() && &Guard::current()->world() == registry_->world; }

Outcome Callback::runEntered(Mode mode, ErasedWork work, void* data) const noexcept {
    Guard* const caller = mode == Mode::Synchronous && hasCaller() ? Guard::current() : nullptr;
    if (caller && caller->failed()) return Outcome::Skipped;
    // Without a caller, the main thread's stack is used. An OS thread that is blocked in a call on it cannot resume
    // while this one holds the VM.
    lua_State* state = caller ? caller->state() : session_->mainState();
    if (!detail::quick::checkStack(state, LUA_MINSTACK)) {
        session_->deferError(label(), "stack overflow");
        return Outcome::Failed;
    }
    const int top = detail::quick::top(state);
    if (!push(state)) return Outcome::Skipped;  // The callback's object has been collected.

    std::optional<detail::RealTimeSection> realTime;
    if (mode == Mode::RealTime) realTime.emplace(state, *session_);
    Outcome outcome = Outcome::Done;
    try {
        detail::RunningCallback running(caller);
        Invocation invocation(running);
        protect(state, 1, 0, [&](lua_State* inner) { work(inner, invocation, data); });
    } catch (...) {
        outcome = Outcome::Failed;
        detail::pushException(state, nullptr);
        if (caller) {
            caller->keepError(state);
        } else {
            const detail::RunningCallback describing(nullptr);  // The error's `__tostring` may make calls.
            session_->deferError(label(), detail::errorText(state));
        }
    }
    if (detail::quick::top(state) != top) lua_settop(state, top);
    return outcome;
}

bool runsLua(lua_State* state, int index) noexcept {
    const Control* control = detail::resolve(state, index).control;
    return control && (control->flags & Control::RunsLua) != 0;
}

void leaveLinksUsable() noexcept {
    if (Guard* guard = Guard::current()) guard->unmarkLinked();
}

void allowChanges() noexcept {
    if (Guard* guard = Guard::current()) guard->allowChanges();
}

void Call::anchorCallbacks(int holder) {
    Guard* guard = Guard::current();
    if (!guard || guard->newCallbacks.empty()) return;
    // The call has closed or invalidated the holder, so the callbacks stay in the registry until native code drops
    // them.
    if (holder != theState && detail::resolve(state_, holder).fault) return;
    const std::vector<lua_Integer> ids = std::exchange(guard->newCallbacks, {});
    const detail::Holder owner = detail::Holder::push(state_, holder);
    owner.control.markRunsLua();
    const Session& session = *guard->world().callbacks->session;
    protect(state_, 1, 0, [&](lua_State* inner) {
        detail::pushAnchorTable(inner, 1, owner.control);
        detail::makeAnchorsWeak(inner);
        if (!pushTokens(inner, session)) return;
        for (std::size_t i = 0; i < ids.size(); ++i) {
            if (lua_rawgeti(inner, 3, ids[i]) == LUA_TTABLE) {
                lua_pushvalue(inner, 4);
                lua_rawgeti(inner, 4, 1);
                lua_rawset(inner, 2);
                lua_pushnil(inner);
                lua_rawseti(inner, 4, 1);
            }
            lua_settop(inner, 3);
        }
    });
}

}  // namespace lua_glue
