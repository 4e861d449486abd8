#pragma once

#include "objects/World.hpp"

#include <LuaGlue/Session.hpp>

namespace lua_glue::detail {

/// Pauses the collector and defers destructors while a real-time thread holds the VM. A destructor may join that same
/// thread, which would deadlock.
class RealTimeSection {
public:
    RealTimeSection(lua_State* state, Session& session) noexcept;
    RealTimeSection(const RealTimeSection&) = delete;
    RealTimeSection& operator=(const RealTimeSection&) = delete;
    ~RealTimeSection();

private:
    lua_State* state_;
    Session& session_;
    World* world_;
    bool wasCollecting_;
    bool wasDestroying_;
    bool wasRealTime_;
};

}  // namespace lua_glue::detail
