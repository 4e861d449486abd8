#include <LuaGlue/Implementation.hpp>

#include "calls/BaseCall.hpp"
#include "objects/Inheritance.hpp"

#include <cstring>

namespace lua_glue {
namespace {

/// Pushes the override of `wanted`, or nil, from the table or single function at index 1. May raise a Lua error or
/// throw.
void pushMethod(lua_State* state, const Virtual& wanted) {
    if (lua_isfunction(state, 1)) return wanted.required ? lua_pushvalue(state, 1) : lua_pushnil(state);
    const int type = lua_getfield(state, 1, wanted.name);
    if (type == LUA_TFUNCTION || (type == LUA_TNIL && !wanted.required)) return;
    fail("the method %s must be a function, got %s", wanted.name, lua_typename(state, type));
}

}  // namespace

Method::operator bool() const noexcept {
    if (!object_) return false;
    detail::RunningCallback* running = detail::RunningCallback::current();
    if (running && running->baseCall && running->receiver == object_.get() &&
        std::strcmp(running->baseCall->name, virtual_->name) == 0) {
        running->baseCall = nullptr;
        return false;
    }
    // The override is looked up again only inside a script's call, which already holds the VM. Other threads use the
    // last result, so a function that is not overridden never waits for the VM.
    const std::shared_ptr<detail::ImplementedObject> object = object_;
    std::atomic<bool>& isOverridden = object->isOverridden[virtual_ - object->virtuals.begin()];
    if (mayEnterVm_ && object->table && object->callback->hasCaller()) {
        object->callback->run([&, wanted = virtual_](lua_State* state, Invocation&) {
            pushMethod(state, *wanted);
            isOverridden = !lua_isnil(state, -1);
        });
    }
    return isOverridden;
}

const Callback& Method::callback() const noexcept { return *object_->callback; }

int Method::prepare(lua_State* state) const {
    detail::RunningCallback& running = *detail::RunningCallback::current();
    running.receiver = object_.get();
    running.method = virtual_;
    pushMethod(state, *virtual_);
    if (lua_isnil(state, -1)) {
        object_->isOverridden[virtual_ - object_->virtuals.begin()] = false;
        fail("the method %s has been removed", virtual_->name);
    }
    if (!object_->table) return 0;
    lua_pushvalue(state, 1);
    return 1;
}

Match Implementation::check(lua_State* state, int index, List<Virtual> virtuals, Why* why) noexcept {
    const auto isRequired = [](const Virtual& method) { return method.required; };
    const bool takesFunction = std::count_if(virtuals.begin(), virtuals.end(), isRequired) == 1;
    if (lua_istable(state, index) || (takesFunction && lua_isfunction(state, index))) return Match::Exact;
    return expected(why, takesFunction ? "function or table of methods" : "table of methods", state, index);
}

Implementation::Implementation(lua_State* state, int index, List<Virtual> virtuals, const char* label) {
    const auto object = std::make_shared<detail::ImplementedObject>();
    object->table = lua_istable(state, index) ? lua_topointer(state, index) : nullptr;
    object->virtuals = virtuals;
    object->isOverridden = std::make_unique<std::atomic<bool>[]>(virtuals.size);
    methods_.resize(virtuals.size);
    reserveStack(state, 1);
    lua_pushvalue(state, index);
    protect(state, 1, 0, [&](lua_State* inner) {
        for (std::size_t i = 0; i < virtuals.size; ++i) {
            pushMethod(inner, virtuals.items[i]);
            object->isOverridden[i] = !lua_isnil(inner, -1);
            lua_pop(inner, 1);
            methods_[i].object_ = object;
            methods_[i].virtual_ = &virtuals.items[i];
        }
    });
    object->callback = Callback::hold(state, index, label);
}

void Implementation::attach(lua_State* state, TypeId id, void* object) const {
    methods_.front().object_->id = id;
    methods_.front().object_->object = object;
    lua_pushvalue(state, 1);
    protect(state, 1, 0, [&](lua_State* inner) { detail::setImplementation(inner, object); });
}

Method Implementation::named(std::string_view name) const {
    const auto isNamed = [name](const Method& method) { return method.virtual_->name == name; };
    const auto found = std::find_if(methods_.begin(), methods_.end(), isNamed);
    Method method = found == methods_.end() ? Method{} : *found;
    method.mayEnterVm_ = false;
    return method;
}

}  // namespace lua_glue
