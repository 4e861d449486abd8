//! The binding model: what Lua sees, and how each call reaches C++. Every emitter reads this model.
//!
//! The model consists of types, names and small enums. Its only C++ text is `Code`, which comes from rules and default
//! arguments.

mod callback_rule;
mod callbacks;
mod function;
mod output;
mod overload;
mod shape;
mod steps;

use serde::Serialize;

use crate::api::{HeaderGraph, Type};
pub use callback_rule::{CallbackRule, CallbackValue};
pub use callbacks::{
    CallbackCodec, Fallback, Forwarding, Implementation, OutBuffer, Override, OverrideParameter, Route,
};
pub use function::{FastPath, Function, Metamethod, Role};
pub use output::{Alternative, Output, Push, Value};
pub use overload::{Argument, Callee, Capture, DefaultValue, Kind, Opaque, Overload, Pass, Passed, Place, Read};
pub use shape::Shape;
pub use steps::{Action, Code, ElementCount, Holder, Initializer, Link, Precondition, Slot, Step};

#[derive(Debug, Default)]
pub struct Module {
    pub name: String,
    /// The name of the Lua global that holds the module.
    pub table: String,
    /// The modules that must be opened before this one.
    pub imports: Vec<String>,
    /// See `Job::has_entry_point`.
    pub has_entry_point: bool,
    /// The number of source files that contain bindings. A "unit" is an index below this number.
    pub units: usize,
    /// The number of source files that the job demands, some of which may stay empty. Zero if the job demands none.
    pub fixed_files: usize,
    pub headers: Vec<String>,
    pub header_graph: Option<HeaderGraph>,
    pub code: Vec<Code>,
    /// Headers that the bindings are compiled with, but that were not parsed.
    pub includes: Vec<String>,
    /// The classes of this module and of the imported ones. Other parts of the model refer to a class by its index
    /// here.
    pub classes: Vec<Class>,
    pub enums: Vec<Enum>,
    /// The library's own vector types that convert to tables, each with its element type.
    pub custom_vectors: Vec<(Type, Type)>,
    pub scopes: Vec<Scope>,
    pub aliases: Vec<Alias>,
    pub coverage: Vec<CoverageEntry>,
    /// The signatures of the functions that rules depend on, in the format of a rules file's `expects`.
    pub guarded: Vec<String>,
    /// Warnings about declarations that are bound. The reasons for skipped declarations are in `coverage`.
    pub warnings: Vec<String>,
    pub callback_codecs: Vec<CallbackCodec>,
}

#[derive(Clone, Debug, Default)]
pub struct Doc {
    /// The documentation comment, with its comment markers.
    pub comment: String,
    /// Set if the declaration has `[[deprecated]]`: its message, which may be empty.
    pub deprecated: Option<String>,
}

/// A data member of a class, or a variable in a `Scope`.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub doc: Doc,
    /// The C++ name. `name` is the Lua name.
    pub member: String,
    pub read: Read,
    pub shape: Shape,
    pub get: Overload,
    pub set: Option<Overload>,
    /// Whether LuaGlue may read and write the field by its offset, bypassing `get` and `set`.
    pub is_direct: bool,
    pub is_const: bool,
    /// `Some` if the field is a container, or gives a copy of an object.
    pub elements: Option<Elements>,
}

/// What a container field holds, which decides the writes that its proxy table allows. Mirrors `lua_glue::Elements`.
#[derive(Clone, Copy, Debug)]
pub enum Elements {
    Copies,
    Pointers,
    Keys,
}

/// Describes how a Lua table, such as `{x = 1, y = 2}`, converts to an object of a class.
#[derive(Clone, Debug)]
pub struct PlainTable {
    /// Indices into `Class::fields`, each with whether the table may omit that field.
    pub fields: Vec<(usize, bool)>,
    /// The parameter types of the constructor that supplies the omitted fields.
    pub constructor: Vec<Type>,
    /// Whether the table's entries can be copied straight into a C++ object. Elements of containers convert only this
    /// way.
    pub is_copied: bool,
    /// `Some` if an argument converts by creating a default object and calling the setter of each entry.
    pub assembly: Option<Assembly>,
}

/// Whether a table must name the fields, or may also list them in order. Mirrors `lua_glue::Assembly`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assembly {
    ByName,
    ByNameOrOrder,
}

/// A field or a getter whose value `tostring` shows.
#[derive(Clone, Debug)]
pub struct Part {
    pub label: String,
    pub member: String,
    /// The Lua path of the value's enum, so that `tostring` can show the enumerator's name.
    pub enumeration: Option<String>,
}

/// A function that creates a class from another class or from a number. Type errors suggest it.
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
    /// The source file that binds the class. `None` for an imported class.
    pub unit: Option<usize>,
    pub is_value: bool,
    /// Whether the class is no value, and its `new` has a copy constructor.
    pub is_copyable: bool,
    /// The bound public bases, direct and indirect, nearest first.
    pub bases: Vec<usize>,
    pub direct_bases: Vec<usize>,
    pub functions: Vec<Function>,
    pub fields: Vec<Field>,
    pub plain_table: Option<PlainTable>,
    /// Whether an empty table converts to a default-constructed value.
    pub has_default_value: bool,
    pub parts: Vec<Part>,
    pub makers: Vec<Maker>,
    /// The parameter of each implicit converting constructor.
    pub implicit_from: Vec<Argument>,
    pub native_size: Option<Code>,
    pub is_exclusive: bool,
    /// `Some` if a `destroys` rule names this class: the class that owns its objects, or this class if no owner is
    /// known.
    pub owned_by: Option<usize>,
    /// From the rule `downcast`: derived classes, each with the C++ condition under which an object has that class.
    pub downcasts: Vec<(usize, Code)>,
    /// `Some` if the class is a generated subclass.
    pub implementation: Option<Implementation>,
    /// Whether this is a subclass that could not be generated. It stays in the list so that class indices remain valid.
    pub is_dropped: bool,
}

#[derive(Clone, Debug)]
pub struct Enumerator {
    pub name: String,
    /// The value in Lua, which includes the enum's `offset`.
    pub value: i64,
    /// The Lua path of the enum, if this is the copy of an unscoped enumerator in the enclosing table.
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

/// The contents of a namespace's table, or the static data and enumerators in a class's table.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub path: String,
    pub doc: Doc,
    pub unit: usize,
    pub functions: Vec<Function>,
    /// The enumerators of anonymous and unscoped enums.
    pub enumerators: Vec<Enumerator>,
    /// Variables that are read once, when the module is opened.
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
    /// Left out on purpose: by a rule, or because the declaration has no meaning in Lua.
    Excluded {
        reason: String,
    },
    /// Left out because the generator cannot bind it safely. This gives a warning.
    Skipped {
        reason: String,
    },
}

/// One public declaration in coverage.json.
#[derive(Clone, Debug, Serialize)]
pub struct CoverageEntry {
    pub declaration: String,
    /// The selector that matches the declaration, for rules that warnings suggest.
    #[serde(skip)]
    pub selector: String,
    pub file: String,
    pub line: u32,
    /// Whether the declaration is a template, or a member of a template instance.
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
    /// `Ok` has the declaration's Lua names, and `Err` the reason for skipping it.
    fn from(outcome: Result<String, String>) -> Status {
        outcome.map_or_else(|reason| Status::Skipped { reason }, |lua| Status::Bound { lua })
    }
}

impl Module {
    /// Every overload that this module generates code for, including the getters and setters of fields.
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

    /// The fields of a value class that are themselves value classes. LuaGlue caches a reference userdata for each.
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
    /// The lowest and highest value, if a range check can validate the enum: its values are contiguous, it has no
    /// offset, and it is not a set of flags.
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
