//! What only the compiler knows of a class.

use std::collections::HashMap;

use anyhow::Result;

use super::{Decl, Function};

/// The default is the cautious answer, for a type that the compiler could not be asked about.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    pub is_abstract: bool,
    /// Whether a plain `new` and `delete` compile.
    pub is_ownable: bool,
    pub is_default_constructible: bool,
    /// Whether `T(other)` compiles, for a const `other`.
    pub is_copyable: bool,
    /// Whether it is also copied where no code names it, as in containers and callbacks.
    pub copies_implicitly: bool,
    pub is_movable: bool,
    pub is_assignable: bool,
    pub is_trivially_copyable: bool,
    /// In bytes.
    pub alignment: u64,
}

/// By `Type::key`.
pub type Answers = HashMap<String, Traits>;

/// A call of a function with all its parameters.
pub struct Trial<'a> {
    /// The key of the class that it is called on, or that it makes.
    pub class: String,
    pub decl: &'a Decl,
    pub function: &'a Function,
}

/// Answers questions about the parsed headers. Each call may cost a parse, so callers ask for all at once.
pub trait Compiler {
    fn traits(&self, keys: Vec<String>) -> Result<Answers>;

    /// For each trial, the error that compiling it gives.
    fn try_calls(&self, trials: &[Trial]) -> Result<Vec<Option<String>>>;
}
