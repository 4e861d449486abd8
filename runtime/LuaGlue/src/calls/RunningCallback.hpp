#pragma once

#include "calls/Guard.hpp"
#include "objects/Handles.hpp"

#include <vector>

namespace lua_glue::detail {

struct ImplementedObject;

/// A callback that has not returned, as the calls that it makes see it.
class RunningCallback {
public:
    /// `caller` is the script's call that led here, or null.
    explicit RunningCallback(Guard* caller) noexcept;
    RunningCallback(const RunningCallback&) = delete;
    RunningCallback& operator=(const RunningCallback&) = delete;
    ~RunningCallback();

    /// The innermost one on this thread, or null.
    static RunningCallback* current() noexcept;

    [[nodiscard]] Guard* caller() const noexcept { return caller_; }

    /// Keeps an argument that Lua knows, which lies in the object of `control`, alive and busy.
    void hold(Control& control, const Class& type, void* object, bool readOnly);

    /// Whether the callback may change `value` although it is busy: native code gave it for that, or it is the receiver
    /// of the running method's own base call.
    [[nodiscard]] bool mayChange(const Resolved& value) const noexcept;

    /// Whether volatile references into `control` end when the callback returns.
    [[nodiscard]] bool endsReferencesInto(const Control& control) const noexcept;

    /// Pushes a reference that ends when the callback returns. Throws; never raises.
    void pushLoan(lua_State* state, TypeId id, void* object, bool readOnly);

    // For the method of an implemented object.
    const ImplementedObject* receiver = nullptr;
    const Virtual* method = nullptr;
    const Virtual* baseCall = nullptr;  ///< The next call of this function on the receiver goes to its base class.

private:
    struct Argument {
        Control* control;
        const Class* type;
        void* object;
        bool readOnly;
    };

    [[nodiscard]] bool callerAllowsChanges() const noexcept { return caller_ && caller_->allowsChanges(); }

    Guard* caller_;
    RunningCallback* outer_;
    BusyScope* outerScope_;
    Control* loans_ = nullptr;
    std::vector<Argument> arguments_;
};

}  // namespace lua_glue::detail
