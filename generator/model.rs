//! The binding model: what Lua gets, and how each call reaches C++. Every emitter reads this one model.

mod callbacks;

use serde::Serialize;

pub use callbacks::{CallbackCodec, Implementation, Override, Route};

#[derive(Debug, Default)]
pub struct Module {
    pub name: String,
    /// The global that holds the module.
    pub table: String,
    /// The modules that must be open first.
    pub imports: Vec<String>,
    pub has_entry_point: bool,
    /// How many source files bind something.
    pub units: usize,
    /// How many source files the job demands, or zero if it leaves that open.
    pub fixed_files: usize,
    pub headers: Vec<String>,
    pub code: Vec<String>,
    /// Headers that only the compiled bindings need.
    pub includes: Vec<String>,
    /// The standard classes whose codecs are used.
    pub standard_types: std::collections::BTreeSet<String>,
    /// With those of imported modules.
    pub classes: Vec<Class>,
    pub enums: Vec<Enum>,
    pub scopes: Vec<Scope>,
    pub aliases: Vec<Alias>,
    pub coverage: Vec<Covered>,
    pub callback_codecs: Vec<CallbackCodec>,
}

#[derive(Clone, Debug, Default)]
pub struct Doc {
    /// The raw comment.
    pub comment: String,
    pub deprecated: Option<String>,
}

/// What a C++ type is in Lua.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Boolean,
    Integer,
    Number,
    Text,
    /// `is_shifted`: its values cannot be mistaken for other integers.
    Enum {
        path: String,
        is_shifted: bool,
    },
    /// By index into `Module::classes`.
    Class(usize),
    Optional(Box<Shape>),
    Sequence(Box<Shape>),
    /// A table of numbers, or a string of their bytes.
    Packed {
        element: Box<Shape>,
        is_bytes: bool,
    },
    Map {
        key: Box<Shape>,
        value: Box<Shape>,
    },
    /// A table with one element of each.
    Tuple(Vec<Shape>),
    Union(Vec<Shape>),
    Callback {
        parameters: Vec<Shape>,
        results: Vec<Shape>,
        /// The Lua type, where a rule gives it in place of the two lists.
        declared: Option<String>,
    },
    /// A `lua_glue::Codec` of the user's, with the Lua type that it declares.
    Custom(String),
}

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
    /// Counts that another overload has taken.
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

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    /// In the order in which they win ties.
    pub overloads: Vec<Overload>,
    /// For some counts of arguments, the overload that exact arguments go straight to.
    pub shortcuts: Vec<(usize, usize)>,
}

/// A field of a class or a variable of a scope.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub doc: Doc,
    pub cpp_name: String,
    pub cpp_type: String,
    pub shape: Shape,
    pub get: Overload,
    pub set: Option<Overload>,
    /// Can be read and written at its offset, with no check but its type's.
    pub is_direct: bool,
}

/// A table that converts to a value.
#[derive(Clone, Debug)]
pub struct PlainTable {
    /// Indices into the class's fields, each with whether it may be left out.
    pub fields: Vec<(usize, bool)>,
    /// The parameter types of the constructor that gives the defaults.
    pub constructor: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Class {
    pub cpp: String,
    pub path: String,
    pub doc: Doc,
    /// The source file that binds it; `None` if another module does.
    pub unit: Option<usize>,
    pub is_value: bool,
    /// Public bases that are bound, direct and indirect, nearest first.
    pub bases: Vec<usize>,
    pub direct_bases: Vec<usize>,
    pub constructor: Option<Function>,
    /// With static functions.
    pub methods: Vec<Function>,
    /// By metamethod name.
    pub operators: Vec<Function>,
    pub fields: Vec<Field>,
    pub get_element: Option<Function>,
    pub set_element: Option<Function>,
    pub plain_table: Option<PlainTable>,
    /// The arguments of its implicit constructors.
    pub implicit_from: Vec<Argument>,
    pub native_size: Option<String>,
    pub is_exclusive: bool,
    pub is_tracked: bool,
    /// If the bindings define the class themselves.
    pub implementation: Option<Implementation>,
}

#[derive(Clone, Debug)]
pub struct Enumerator {
    pub name: String,
    /// As Lua sees it.
    pub value: i64,
    pub doc: Doc,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub cpp: String,
    pub path: String,
    pub doc: Doc,
    pub unit: Option<usize>,
    pub enumerators: Vec<Enumerator>,
    pub offset: i64,
    pub is_flags: bool,
}

/// What a namespace's table holds, or a class's table besides its functions.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub path: String,
    pub doc: Doc,
    pub unit: usize,
    pub functions: Vec<Function>,
    /// Of anonymous enums.
    pub enumerators: Vec<Enumerator>,
    /// Read once, at registration.
    pub constants: Vec<Field>,
    pub variables: Vec<Field>,
}

#[derive(Clone, Debug)]
pub struct Alias {
    pub path: String,
    pub target: String,
    pub unit: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Status {
    Bound {
        lua: String,
    },
    /// By a rule, or because Lua has no such thing.
    Excluded {
        reason: String,
    },
    /// Neither: the generator cannot bind it safely.
    Skipped {
        reason: String,
    },
}

/// What became of one public declaration.
#[derive(Clone, Debug, Serialize)]
pub struct Covered {
    pub declaration: String,
    pub file: String,
    pub line: u32,
    #[serde(flatten)]
    pub status: Status,
}

impl Overload {
    /// The counts of arguments that it takes.
    pub fn counts(&self) -> impl Iterator<Item = usize> + '_ {
        (self.required..=self.arguments.len()).filter(|count| !self.lost_counts.contains(count))
    }

    /// Whether its body holds nothing with a destructor, so that Lua may raise across it.
    pub fn is_simple(&self) -> bool {
        let objects = self.outputs.iter().filter(|output| !output.shape.is_scalar()).count();
        !self.is_guarded && objects <= 1 && self.before.is_empty() && self.after.is_empty()
    }
}

impl Shape {
    pub fn optional(self) -> Shape {
        if matches!(self, Shape::Optional(_)) { self } else { Shape::Optional(Box::new(self)) }
    }

    /// Without its nil.
    pub fn present(&self) -> &Shape {
        if let Shape::Optional(inner) = self { inner } else { self }
    }

    pub fn class(&self) -> Option<usize> {
        if let Shape::Class(index) = self.present() { Some(*index) } else { None }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Shape::Boolean | Shape::Integer | Shape::Number | Shape::Enum { .. })
    }

    /// Whether `test` holds for this shape or any inside it.
    pub fn any(&self, test: &dyn Fn(&Shape) -> bool) -> bool {
        test(self)
            || match self {
                Shape::Optional(inner) | Shape::Sequence(inner) | Shape::Packed { element: inner, .. } => {
                    inner.any(test)
                }
                Shape::Map { key, value } => key.any(test) || value.any(test),
                Shape::Union(shapes) | Shape::Tuple(shapes) => shapes.iter().any(|shape| shape.any(test)),
                Shape::Callback { parameters, results, .. } => {
                    parameters.iter().chain(results).any(|shape| shape.any(test))
                }
                _ => false,
            }
    }
}

impl Class {
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        let elements = self.get_element.iter().chain(&self.set_element);
        self.constructor.iter().chain(&self.methods).chain(&self.operators).chain(elements)
    }

    pub fn is_convertible(&self) -> bool {
        self.plain_table.is_some() || !self.implicit_from.is_empty()
    }
}

impl Enum {
    /// The lowest and highest value, if all between are values and Lua sees them unchanged.
    pub fn range(&self) -> Option<(i64, i64)> {
        let values: std::collections::BTreeSet<_> =
            self.enumerators.iter().map(|enumerator| enumerator.value).collect();
        let (low, high) = (*values.first()?, *values.last()?);
        (self.offset == 0 && !self.is_flags && high.abs_diff(low) == values.len() as u64 - 1).then_some((low, high))
    }
}

impl Scope {
    pub fn size(&self) -> usize {
        self.functions.len() + self.enumerators.len() + self.constants.len() + self.variables.len()
    }
}
