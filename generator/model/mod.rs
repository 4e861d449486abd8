//! The binding model: what Lua gets, and how each call reaches C++. Every emitter reads this one model.

mod callbacks;
mod overload;
mod shape;

use serde::Serialize;

pub use callbacks::{CallbackCodec, Implementation, Override, Route};
pub use overload::{Argument, Callee, Capture, Holder, Kind, Link, Output, Overload, Passed, Push, Requirement};
pub use shape::Shape;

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
    /// The functions on whose signatures the rules depend, as `expects` lists them.
    pub guarded: Vec<String>,
    /// About functions that are bound. `coverage` has the reasons for those that are not.
    pub warnings: Vec<String>,
    pub callback_codecs: Vec<CallbackCodec>,
}

#[derive(Clone, Debug, Default)]
pub struct Doc {
    /// The raw comment.
    pub comment: String,
    pub deprecated: Option<String>,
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
    /// The type as which a value for it is read.
    pub checked_type: String,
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

impl From<Result<String, String>> for Status {
    /// From the Lua names, or the reason why there are none.
    fn from(outcome: Result<String, String>) -> Status {
        outcome.map_or_else(|reason| Status::Skipped { reason }, |lua| Status::Bound { lua })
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
