//! The parts of the model by which C++ calls Lua.

use super::{Doc, Shape};
use crate::rules::CallbackRule;

/// A special codec, with what it selected.
#[derive(Clone, Debug)]
pub struct CallbackCodec {
    pub rule: CallbackRule,
    /// The dotted name of its alias, or else its Lua signature.
    pub lua_type: String,
    /// The canonical C++ signature.
    pub signature: String,
}

/// A generated subclass whose virtual functions call Lua.
#[derive(Clone, Debug)]
pub struct Implementation {
    pub namespace: String,
    pub name: String,
    /// The C++ class that it derives from.
    pub interface: String,
    /// A C++ class that stands between some of the virtual functions and Lua.
    pub policy: Option<String>,
    pub overrides: Vec<Override>,
    /// The qualified names of the protected methods that it makes public.
    pub exposed: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Override {
    pub name: String,
    pub doc: Doc,
    pub result: String,
    /// The type as which the method's result is read.
    pub checked_result: String,
    /// Types and names.
    pub parameters: Vec<(String, String)>,
    pub qualifiers: String,
    /// The qualified function that runs if the script gives none; `None` if it must.
    pub fallback: Option<String>,
    pub route: Route,
}

/// How a virtual function reaches its Lua method.
#[derive(Clone, Debug)]
pub enum Route {
    Direct {
        /// The Lua method's parameters, each with the C++ expression that is passed.
        arguments: Vec<(String, Shape, String)>,
        results: Vec<Shape>,
        /// The pointer and capacity of a buffer that the method's result is copied to.
        fills: Option<(String, String)>,
    },
    /// Through the policy's function of the same name, which calls a method of this Lua signature.
    Policy(String),
}

impl Implementation {
    /// The function that a lone Lua function implements, if only one is required.
    pub fn sole_requirement(&self) -> Option<&Override> {
        let mut required = self.overrides.iter().filter(|function| function.fallback.is_none());
        required.next().filter(|_| required.next().is_none())
    }
}
