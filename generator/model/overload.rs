//! One way to call C++: its arguments, its call, its results and what it leaves alive.

use super::{Doc, Shape};

/// How the runtime decodes an argument: `lua_glue::Kind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Boolean,
    Integer,
    Number,
    Value,
    Object,
    Custom,
}

/// One argument of a call from Lua.
#[derive(Clone, Debug)]
pub struct Argument {
    /// In the stub, and of the C++ local that holds it.
    pub name: String,
    /// The C++ type that it is read as.
    pub cpp: String,
    pub shape: Shape,
    pub kind: Kind,
    pub is_writable: bool,
    /// Takes plain tables and whatever its class is implicitly constructed from.
    pub converts: bool,
}

/// One argument of the C++ call.
#[derive(Clone, Debug)]
pub struct Passed {
    pub expression: String,
    /// How many Lua arguments the expression needs.
    pub needs: usize,
    /// What stands in its place with fewer; `None` leaves it to the C++ default.
    pub otherwise: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub enum Callee {
    /// The statements before and the outputs are all there is.
    #[default]
    Nothing,
    /// What stands before the parenthesized arguments.
    Function(String),
    /// A prefix or infix operator.
    Operator(String),
    Expression(String),
}

/// How the local `result` takes the call's value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Capture {
    #[default]
    Discard,
    Copy,
    Address,
    /// Into a new object of this C++ type, on the heap.
    New(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Push {
    Copy,
    /// The captured object, which Lua then owns.
    New,
    Reference,
    /// A part of the receiver, writable if that is.
    Member,
    /// An element of the receiver. The expression gives its address from `self` and `index`, or null.
    Element {
        ty: String,
        container: String,
        index: String,
    },
    /// Pointers, alone or in containers, to objects that the arguments may own or that may point at the arguments.
    Referring,
    /// A statement of `before` has pushed it and returned.
    Done,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub name: String,
    pub expression: String,
    pub push: Push,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Receiver,
    Argument(usize),
    Result,
    State,
}

/// A change to what an object keeps alive. Arguments are numbered from 1, and slots are C++ expressions.
#[derive(Clone, Debug)]
pub enum Link {
    Retain {
        argument: usize,
        slot: String,
        lends: bool,
    },
    /// Every object in a table.
    RetainEach {
        argument: usize,
    },
    /// The bytes of a buffer argument.
    Keep {
        argument: usize,
        slot: String,
    },
    Release {
        slot: String,
    },
    ReleaseAll,
    /// The holder is, or contains, a copy of the argument.
    Inherit {
        argument: usize,
    },
    /// The holder's `member`, of the class `class`, was assigned from the argument.
    Assign {
        argument: usize,
        class: String,
        member: String,
    },
    AnchorCallbacks,
}

/// What must hold before a call. Both kinds are C++.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Requirement {
    /// An expression, and the words that follow "requires" in the error.
    Holds { condition: String, wording: String },
    /// A call that throws an error of its own.
    Checked(String),
}

/// One signature of a Lua function. It stands for each count of arguments from `required` up.
#[derive(Clone, Debug, Default)]
pub struct Overload {
    pub doc: Doc,
    /// Index into `Module::coverage` of the declaration that it binds.
    pub origin: Option<usize>,
    /// Whether the first argument is `self`.
    pub is_method: bool,
    pub arguments: Vec<Argument>,
    pub required: usize,
    /// Counts that another overload has taken, or makes ambiguous.
    pub lost_counts: Vec<usize>,

    /// Declarations of trivial C++ arguments that are not simply Lua's.
    pub locals: Vec<String>,
    /// Conditions and statements are dropped where they mention an argument that was left out.
    pub requires: Vec<Requirement>,
    pub before: Vec<String>,
    pub callee: Callee,
    pub passed: Vec<Passed>,
    pub capture: Capture,
    pub after: Vec<String>,
    /// If false, every output is nil.
    pub valid: Option<String>,
    pub outputs: Vec<Output>,
    pub links: Vec<(Holder, Link)>,
    /// Whether the receiver's native size may have changed.
    pub measures: bool,

    /// Takes the numbers of a value that another overload takes whole.
    pub is_spread: bool,
    pub is_preferred: bool,
    pub waits: bool,
    pub is_guarded: bool,
    pub is_reentrant: bool,
    pub preserves: bool,
}

impl Argument {
    /// One that its codec reads into a temporary of type `cpp`.
    pub fn temporary(name: &str, cpp: String, shape: Shape) -> Argument {
        Argument { name: name.to_owned(), cpp, shape, kind: Kind::Custom, is_writable: false, converts: false }
    }
}

impl Output {
    pub fn new(name: &str, expression: impl Into<String>, push: Push, shape: Shape) -> Output {
        Output { name: name.to_owned(), expression: expression.into(), push, shape }
    }

    /// The local `name`, which the call has written.
    pub fn written(name: &str, shape: Shape) -> Output {
        Output::new(name, name, Push::Copy, shape)
    }
}

impl Overload {
    /// The counts of arguments that it takes.
    pub fn counts(&self) -> impl Iterator<Item = usize> + '_ {
        (self.required..=self.arguments.len()).filter(|count| !self.lost_counts.contains(count))
    }

    /// The arguments of the C++ call when Lua gives `count`.
    pub fn passed_with(&self, count: usize) -> Vec<&str> {
        let passed = self.passed.iter();
        passed.map_while(|it| if it.needs <= count { Some(&*it.expression) } else { it.otherwise.as_deref() }).collect()
    }

    /// Whether its first argument is a receiver, or stands for one.
    pub fn has_self(&self) -> bool {
        self.arguments.first().is_some_and(|first| first.name == "self" && first.shape.class().is_some())
    }

    pub fn takes(&self, count: usize) -> bool {
        self.counts().any(|taken| taken == count)
    }

    pub fn takes_callback(&self) -> bool {
        self.arguments.iter().any(|argument| argument.shape.any(&|shape| matches!(shape, Shape::Callback { .. })))
    }

    /// Whether its body holds nothing with a destructor, so that Lua may raise across it.
    pub fn is_simple(&self) -> bool {
        let objects = self.outputs.iter().filter(|output| !output.shape.is_scalar()).count();
        !self.is_guarded && objects <= 1 && self.before.is_empty() && self.after.is_empty()
    }
}
