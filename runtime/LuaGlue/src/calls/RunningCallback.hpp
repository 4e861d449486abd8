#pragma once

#include "calls/Guard.hpp"
#include "objects/References.hpp"

#include <vector>

namespace lua_glue::detail {

struct ImplementedObject;

/// The state of a callback that is running, which the calls that it makes consult.
class RunningCallback {
public:
    /// `caller` is the guard of the script's call that triggered the callback, or null.
    explicit RunningCallback(Guard* caller) noexcept;
    RunningCallback(const RunningCallback&) = delete;
    RunningCallback& operator=(const RunningCallback&) = delete;
    ~RunningCallback();

    /// The innermost running callback on this thread, or null.
    static RunningCallback* current() noexcept;

    [[nodiscard]] Guard* caller() const noexcept { return caller_; }

    /// Keeps the callback's argument `object`, which lies in the object of `control`, alive and busy until the callback
    /// returns.
    void hold(Control& control, const Class& type, void* object, bool readOnly);

    /// Whether the callback may modify `value` although it is busy: native code passed it as a non-const argument, or
    /// it is the receiver of the running override's base call.
    [[nodiscard]] bool mayChange(const Resolved& value) const noexcept;

    /// Whether the volatile references into `control` are invalidated when the callback returns.
    [[nodiscard]] bool endsReferencesInto(const Control& control) const noexcept;

    /// Pushes a reference that becomes invalid when the callback returns.
    void pushLoan(lua_State* state, TypeId id, void* object, bool readOnly, Raising raising);

    // Set when the callback is a script's override of a virtual function.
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
