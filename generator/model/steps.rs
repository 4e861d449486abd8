//! What a body does around its call, and the links that it leaves.

use std::fmt;

use super::Place;
use crate::api::{Type, mentions};

/// C++ that a rule gives, or a header as a default argument. The model holds no other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Code(pub String);

/// What a rule demands before a call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Precondition {
    pub code: Code,
    /// The words that follow "requires" in the error. Without them, the code throws an error of its own.
    pub wording: Option<String>,
}

/// How many elements an object has.
#[derive(Clone, Debug)]
pub enum Bound {
    Rule(Code),
    /// What its method of this name returns.
    Method(String),
}

/// A value, as the locals that hold its numbers.
#[derive(Clone, Debug, PartialEq)]
pub enum Initializer {
    Local(String),
    Group(Vec<Initializer>),
}

#[derive(Clone, Debug)]
pub enum Action {
    /// Declares an empty local for the call to write.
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
    /// Declares a value whose numbers are arguments.
    Assemble {
        local: String,
        ty: Type,
        parts: Vec<Initializer>,
    },
    /// Has a setter called with an empty callback when the state shuts down.
    ClearOnQuiesce {
        setter: String,
        callback: Type,
    },
    Require(Precondition),
    RequireIndex {
        index: String,
        count: Bound,
    },
    /// Refuses a new value that a bit-field would not hold.
    RequireFit {
        field: Place,
        width: u32,
    },
    /// Gives a text the room that the argument `capacity` promises to the call.
    Reserve {
        text: String,
        capacity: String,
    },
    /// Declares a stream for the call to write to.
    OpenOutput {
        local: String,
    },
    /// Copies a text to where it lasts.
    Intern {
        text: String,
    },
    RequireLength {
        buffer: String,
        least: Code,
    },
    /// Refuses an empty table, which has no element by which to pick the overload.
    RequireElements {
        table: String,
    },
    /// Refuses a table for the only argument, since a table does not say which alternative of a variant it is.
    RequireObject,
    /// Ends the handles of the argument, or if `spares_it` only those of all that it owns, once the call is over.
    Destroy {
        argument: String,
        spares_it: bool,
    },
    AllowChanges,
    Run(Code),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub action: Action,
    /// A call with fewer arguments leaves the step out.
    pub needs: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Receiver,
    Argument(usize),
    Result,
    State,
}

/// Where a holder keeps an object, in place of the last one there.
#[derive(Clone, Debug)]
pub enum Slot {
    Named(String),
    /// One for each value of this argument.
    PerValueOf(usize),
    /// The same, apart from those of other functions.
    Keyed(String, usize),
}

/// A change to what an object keeps alive. Arguments are numbered from 1.
#[derive(Clone, Debug)]
pub enum Link {
    Retain {
        argument: usize,
        slot: Slot,
        lends: bool,
    },
    /// Every object in a table.
    RetainEach {
        argument: usize,
    },
    /// The bytes of a buffer argument.
    Keep {
        argument: usize,
        slot: Slot,
    },
    Release {
        slot: Slot,
    },
    ReleaseAll,
    /// The holder is, or contains, a copy of the argument.
    Inherit {
        argument: usize,
    },
    /// The holder's `member`, of the class `class`, was assigned from the argument.
    Assign {
        argument: usize,
        class: Type,
        member: Place,
    },
    AnchorCallbacks,
    /// The result may point into memory that the arguments manage, and so ends like a reference.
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
            Action::RequireIndex { index: name, count: Bound::Rule(code) }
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
        Step { action, needs: 0 }
    }
}

impl Link {
    /// How many arguments a call must have for `holder` to get this link.
    pub fn needs(&self, holder: Holder) -> usize {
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
