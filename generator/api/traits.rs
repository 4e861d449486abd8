//! Facts about classes and calls that only a compiler can tell, and the interface for asking it.

use std::collections::HashMap;

use anyhow::Result;

use super::{Decl, Function};

/// The type traits of a class. The default allows nothing, and stands for a type that the compiler could not evaluate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    pub is_abstract: bool,
    /// Whether `new T` and `delete` compile, so that Lua can own an object.
    pub is_ownable: bool,
    pub is_default_constructible: bool,
    /// Whether `T(other)` compiles, for a const `other`.
    pub is_copyable: bool,
    /// Whether the copy constructor is also implicit, as containers and callbacks need.
    pub copies_implicitly: bool,
    pub is_movable: bool,
    pub is_assignable: bool,
    pub is_trivially_copyable: bool,
    /// The alignment in bytes.
    pub alignment: u64,
}

/// The traits of each type, by `Type::key`.
pub type TraitsByType = HashMap<String, Traits>;

/// A call to compile as a test, with an argument for every parameter.
pub struct Trial<'a> {
    /// The `Type::key` of the receiver's class, or of the class that a constructor makes.
    pub class: String,
    pub decl: &'a Decl,
    pub function: &'a Function,
}

/// Evaluates C++ against the parsed headers. Each method may cost a parse, so callers batch their requests.
pub trait Compiler {
    fn traits(&self, keys: Vec<String>) -> Result<TraitsByType>;

    /// Compiles the trials, and returns each one's error message, or `None` if it compiles.
    fn try_calls(&self, trials: &[Trial]) -> Result<Vec<Option<String>>>;
}
