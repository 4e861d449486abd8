//! The binding model: what Lua gets, and how each call reaches C++. Every emitter reads this one model.
//!
//! It holds types, names and small enums. The only C++ text in it is `Code`, which comes from a rule or is a default argument.

mod callbacks;
mod function;
mod output;
mod overload;
mod shape;
mod steps;

use serde::Serialize;

use crate::api::{HeaderGraph, Type};
pub use callbacks::{CallbackCodec, Fallback, Filled, Implementation, Lend, Lent, Override, Route};
pub use function::{Function, Metamethod, Role, Shortcut};
pub use output::{Alternative, Output, Push, Value};
pub use overload::{Argument, Callee, Capture, Fill, Kind, Opaque, Overload, Pass, Passed, Place, Read};
pub use shape::Shape;
pub use steps::{Action, Bound, Code, Holder, Initializer, Link, Precondition, Slot, Step};

#[derive(Debug, Default)]
pub struct Module {
    pub name: String,
    /// The global that holds the module.
    pub table: String,
    /// The modules that must be open first.
    pub imports: Vec<String>,
    /// A module without one is part of a library, which also hands out the stub and lists its callback codecs.
    pub has_entry_point: bool,
    /// How many source files bind something.
    pub units: usize,
    /// How many source files the job demands, or zero if it leaves that open.
    pub fixed_files: usize,
    pub headers: Vec<String>,
    pub header_graph: Option<HeaderGraph>,
    pub code: Vec<Code>,
    /// Headers that only the compiled bindings need.
    pub includes: Vec<String>,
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

/// A field of a class or a variable of a scope.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub doc: Doc,
    /// Its name in C++.
    pub member: String,
    pub read: Read,
    pub shape: Shape,
    pub get: Overload,
    pub set: Option<Overload>,
    /// Can be read and written at its offset, with no check but its type's.
    pub is_direct: bool,
    pub is_const: bool,
    /// If it is a container.
    pub elements: Option<Elements>,
}

/// What a script may do with the elements of a field: `lua_glue::Elements`.
#[derive(Clone, Copy, Debug)]
pub enum Elements {
    Copies,
    Pointers,
    Keys,
}

/// A table that converts to a value.
#[derive(Clone, Debug)]
pub struct PlainTable {
    /// Indices into the class's fields, each with whether it may be left out.
    pub fields: Vec<(usize, bool)>,
    /// The parameter types of the constructor that gives the defaults.
    pub constructor: Vec<Type>,
    /// Whether its entries can be copied straight into a C++ object, which is the only way inside a container.
    pub is_copied: bool,
    /// If an argument is made into a Lua object instead, through the fields' setters.
    pub assembly: Option<Assembly>,
}

/// How a table may give the fields: `lua_glue::Assembly`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assembly {
    ByName,
    ByNameOrOrder,
}

/// A field or a getter that `tostring` shows.
#[derive(Clone, Debug)]
pub struct Part {
    pub label: String,
    pub member: String,
    /// The path of the enum whose value it is.
    pub enumeration: Option<String>,
}

/// A function that makes a class from another class or from a number. Errors suggest it.
#[derive(Clone, Debug)]
pub struct Maker {
    pub from: Shape,
    pub function: String,
}

#[derive(Clone, Debug, Default)]
pub struct Class {
    pub ty: Type,
    pub path: String,
    pub doc: Doc,
    /// The source file that binds it; `None` if another module does.
    pub unit: Option<usize>,
    pub is_value: bool,
    /// Public bases that are bound, direct and indirect, nearest first.
    pub bases: Vec<usize>,
    pub direct_bases: Vec<usize>,
    pub functions: Vec<Function>,
    pub fields: Vec<Field>,
    pub plain_table: Option<PlainTable>,
    /// Whether `{}` converts to it.
    pub has_default_value: bool,
    pub parts: Vec<Part>,
    pub makers: Vec<Maker>,
    /// The arguments of its implicit constructors.
    pub implicit_from: Vec<Argument>,
    pub native_size: Option<Code>,
    pub is_exclusive: bool,
    /// If calls destroy its objects one by one: the class that owns them, or else itself.
    pub owned_by: Option<usize>,
    /// Derived classes, each with the condition under which an object is one.
    pub downcasts: Vec<(usize, Code)>,
    /// If the bindings define the class themselves.
    pub implementation: Option<Implementation>,
    /// A subclass that could not be implemented. It only keeps the indices of the other classes in place.
    pub is_dropped: bool,
}

#[derive(Clone, Debug)]
pub struct Enumerator {
    pub name: String,
    /// As Lua sees it.
    pub value: i64,
    /// In the table around its enum: the enum's path.
    pub home: Option<String>,
    pub doc: Doc,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub ty: Type,
    pub path: String,
    pub doc: Doc,
    pub unit: Option<usize>,
    pub enumerators: Vec<Enumerator>,
    pub offset: i64,
    pub is_flags: bool,
    pub is_scoped: bool,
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
    /// A template, or a member of an instance of one.
    #[serde(rename = "template", skip_serializing_if = "std::ops::Not::not")]
    pub is_template: bool,
    #[serde(flatten)]
    pub status: Status,
}

impl Status {
    pub fn is_bound(&self) -> bool {
        matches!(self, Status::Bound { .. })
    }
}

impl From<Result<String, String>> for Status {
    /// From the Lua names, or the reason why there are none.
    fn from(outcome: Result<String, String>) -> Status {
        outcome.map_or_else(|reason| Status::Skipped { reason }, |lua| Status::Bound { lua })
    }
}

impl Module {
    /// Every overload that the module's own source files hold.
    pub fn overloads(&self) -> impl Iterator<Item = &Overload> {
        let classes = || self.classes.iter().filter(|class| class.unit.is_some());
        let functions = classes().flat_map(|it| &it.functions).chain(self.scopes.iter().flat_map(|it| &it.functions));
        let variables = self.scopes.iter().flat_map(|scope| scope.constants.iter().chain(&scope.variables));
        let fields = classes().flat_map(|class| &class.fields).chain(variables);
        functions.flat_map(|it| &it.overloads).chain(fields.flat_map(|field| field.set.iter().chain([&field.get])))
    }
}

impl Class {
    pub fn functions(&self, role: Role) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(move |function| function.role == role)
    }

    pub fn metamethods(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(|function| function.metamethod().is_some())
    }

    /// The fields that a bare value keeps an alias of.
    pub fn nested_fields(&self) -> impl Iterator<Item = &Field> {
        let is_nested = |field: &&Field| field.is_direct && matches!(field.shape, Shape::Class(_));
        self.fields.iter().filter(is_nested).take(u8::MAX.into())
    }

    pub fn is_copied_from_table(&self) -> bool {
        self.plain_table.as_ref().is_some_and(|table| table.is_copied)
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
