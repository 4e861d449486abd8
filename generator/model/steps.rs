//! The statements that a body runs around its C++ call, and the keep-alive links that the call creates.

use std::fmt;

use super::Place;
use crate::api::{Type, mentions};

/// C++ text from a rule or from a default argument, or the length of an array.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Code(pub String);

impl Code {
    /// Whether this is one statement of the form `scope::name(...);`, which declares no variable. Without a scope, the
    /// name might be a macro.
    pub fn is_call(&self) -> bool {
        let is_name = |name: &str| name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_' || it == ':');
        let parts = self.0.trim().strip_suffix(");").and_then(|rest| rest.split_once('('));
        parts.is_some_and(|(name, arguments)| is_name(name) && name.contains("::") && !arguments.contains(';'))
    }
}

/// A condition from the rule `requires`, or a call from the rule `checks`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Precondition {
    pub code: Code,
    /// The text after "requires" in the error message. `None` for a check, whose code throws its own error.
    pub wording: Option<String>,
}

/// An expression for the number of elements in the receiver.
#[derive(Clone, Debug)]
pub enum ElementCount {
    Rule(Code),
    /// A call of the receiver's method of this name, such as `size`.
    Method(String),
    /// The distance from `begin()` to `end()`.
    Distance,
}

/// A possibly nested braced initializer, whose leaves are local variables.
#[derive(Clone, Debug, PartialEq)]
pub enum Initializer {
    Local(String),
    Group(Vec<Initializer>),
}

/// One statement of a body.
#[derive(Clone, Debug)]
pub enum Action {
    /// Declares a value-initialized local for an out parameter.
    Declare {
        local: String,
        ty: Type,
    },
    /// Declares a buffer for the call to fill.
    Allocate {
        local: String,
        element: Type,
        capacity: Code,
    },
    /// Declares a value that is built from separate number arguments.
    Assemble {
        local: String,
        ty: Type,
        parts: Vec<Initializer>,
    },
    /// Arranges for `setter` to be called with an empty callback when the Lua state shuts down.
    ClearOnQuiesce {
        setter: String,
        callback: Type,
    },
    Require(Precondition),
    RequireIndex {
        index: String,
        count: ElementCount,
    },
    /// Raises an error if the new value does not fit in a bit-field.
    RequireFit {
        field: Place,
        width: u32,
    },
    /// Grows the string `text` to the buffer size that the argument `capacity` tells the call.
    Reserve {
        text: String,
        capacity: String,
    },
    /// Declares a stream for the call to write to.
    OpenOutput {
        local: String,
    },
    /// Replaces a string view with a view of a copy that lives until the process ends.
    Intern {
        text: String,
    },
    RequireLength {
        buffer: String,
        least: Code,
    },
    /// Raises an error for an empty table, if the overload was chosen by the type of the table's elements.
    RequireElements {
        table: String,
    },
    /// Raises an error if the only argument is a table, because a table does not say which class it stands for.
    RequireObject,
    /// Invalidates the argument's handles after the call. With `only_contents`, the argument stays valid, and the
    /// handles of the objects that it owns are invalidated.
    Destroy {
        argument: String,
        only_contents: bool,
    },
    AllowChanges,
    /// Makes later calls that may change the receiver end the references to its elements.
    WatchElements,
    Run(Code),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub action: Action,
    /// The body for fewer Lua arguments than this omits the step.
    pub min_arguments: usize,
}

/// The object that keeps another object alive. `State` keeps it until the Lua state closes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Receiver,
    Argument(usize),
    Result,
    State,
}

/// A key under which a holder keeps one object alive. Storing another object under the key releases the first.
#[derive(Clone, Debug)]
pub enum Slot {
    Named(String),
    /// A separate slot for each value of the argument with this number.
    PerValueOf(usize),
    /// Like `PerValueOf`, but prefixed with a name, so that different setters do not share slots.
    Keyed(String, usize),
}

/// A change to the set of objects that a `Holder` keeps alive. Arguments are numbered from 1.
#[derive(Clone, Debug)]
pub enum Link {
    Retain {
        argument: usize,
        slot: Slot,
        lends: bool,
    },
    /// Keeps every object in a table argument alive.
    RetainEach {
        argument: usize,
    },
    /// Keeps the memory of a buffer argument alive.
    Keep {
        argument: usize,
        slot: Slot,
    },
    Release {
        slot: Slot,
    },
    ReleaseAll,
    /// The holder is or contains a copy of the argument, and so keeps alive whatever the argument does.
    Inherit {
        argument: usize,
    },
    /// Like `Inherit` for one data member: `member`, whose class is `class`, was assigned from the argument.
    Assign {
        argument: usize,
        class: Type,
        member: Place,
    },
    AnchorCallbacks,
    /// The result may point into memory that the arguments manage, so it is invalidated as a reference would be.
    Cursor,
}

impl Code {
    pub fn mentions(&self, variable: &str) -> bool {
        mentions(&self.0, variable)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl Action {
    pub fn uses(&self, argument: &str) -> bool {
        match self {
            Action::Allocate { capacity: code, .. }
            | Action::Require(Precondition { code, .. })
            | Action::Run(code) => code.mentions(argument),
            Action::RequireIndex { index: name, count: ElementCount::Rule(code) }
            | Action::RequireLength { buffer: name, least: code } => name == argument || code.mentions(argument),
            Action::RequireElements { table: name }
            | Action::Destroy { argument: name, .. }
            | Action::Intern { text: name } => name == argument,
            Action::Reserve { text, capacity } => text == argument || capacity == argument,
            _ => false,
        }
    }
}

impl From<Action> for Step {
    fn from(action: Action) -> Step {
        Step { action, min_arguments: 0 }
    }
}

impl Link {
    /// The number of Lua arguments that a call must have for this link to apply.
    pub fn min_arguments(&self, holder: Holder) -> usize {
        let own = match self {
            Link::Retain { argument, .. }
            | Link::RetainEach { argument }
            | Link::Keep { argument, .. }
            | Link::Inherit { argument }
            | Link::Release { slot: Slot::PerValueOf(argument) } => *argument,
            _ => 0,
        };
        if let Holder::Argument(argument) = holder { own.max(argument) } else { own }
    }
}

#[cfg(test)]
mod tests {
    use super::Code;

    #[test]
    fn only_a_lone_call_declares_nothing() {
        let is_call = |text: &str| Code(text.into()).is_call();
        assert!(is_call("lib::track(call, self, size());"));
        for text in ["const Lock lock(self);", "LOCK(self);", "auto old = get();", "lib::f(); Lock lock(self);"] {
            assert!(!is_call(text), "{text}");
        }
    }
}
