//! The results of a call: where each comes from, and how it goes to Lua.

use super::{Bound, Code, Opaque, Place, Shape};
use crate::api::Type;

/// One alternative of a class that wraps a variant, with the member templates that ask for it.
#[derive(Clone, Debug)]
pub struct Alternative {
    pub name: String,
    pub ty: Type,
    pub test: String,
    pub get: String,
}

#[derive(Clone, Debug)]
pub enum Value {
    Result,
    Receiver,
    /// A local that the call has written.
    Local(String),
    At(Place),
    AddressOf(Place),
    /// A C array, as a container or as text.
    CopyOfArray(Place),
    /// A number inside a value, by the names of the fields on the way.
    Component {
        whole: Box<Value>,
        path: Vec<String>,
    },
    /// The result, in the class that stands in for it.
    StandIn(Type),
    /// The elements behind the result, which `cast` gives a type if they have none, or those in a filled buffer.
    Elements {
        buffer: Option<String>,
        cast: Option<Type>,
        count: Code,
        as_string: bool,
    },
    /// A local text, up to its first NUL.
    Terminated(String),
    /// What the call wrote to a local stream.
    Streamed(String),
    Opaque(Opaque, Box<Value>),
    /// How many elements the receiver has.
    Count(Bound),
    /// The three values by which `pairs` walks the receiver's elements.
    Iterator,
    /// The bytes of a result that is a container.
    Bytes,
    /// Text such as "Point(1, 2)".
    Description {
        name: String,
        numbers: Vec<Value>,
    },
    /// The same for the floats of a field that is an array.
    ArrayDescription {
        name: String,
        array: Place,
    },
    /// A rule's expression for the text of the receiver.
    Text(Code),
    /// A function that calls this method of the receiver.
    RepeatedCall(String),
    Holds(Alternative),
    Payload(Alternative),
    AlternativeName(Vec<Alternative>),
    /// Whichever payload the receiver holds.
    AnyPayload(Vec<Alternative>),
    /// The receiver's element at the argument `index`, which is found again at each use.
    Element {
        container: Type,
        index: String,
        index_type: Type,
        count: Bound,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Push {
    Copy,
    /// The captured object, which Lua then owns.
    New,
    Reference,
    /// A table of copies of its elements, each of which gets the result's links. From the receiver, their iterator.
    Each,
    /// A part of the receiver, writable if that is.
    Member,
    /// Pointers, alone or in containers, to objects that the arguments may own or that may point at the arguments.
    Referring {
        is_borrowed: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Output {
    pub name: String,
    pub value: Value,
    /// The C++ type whose codec pushes it, or `Void` if it needs none but those that every module has.
    pub ty: Type,
    pub push: Push,
    pub shape: Shape,
}

impl Output {
    pub fn new(name: &str, value: Value, push: Push, shape: Shape) -> Output {
        Output { name: name.to_owned(), value, ty: Type::Void, push, shape }
    }

    pub fn copied(name: &str, value: Value, ty: &Type, shape: Shape) -> Output {
        Output { ty: ty.clone(), ..Output::new(name, value, Push::Copy, shape) }
    }

    /// The local `name`, which the call has written.
    pub fn written(name: &str, ty: &Type, shape: Shape) -> Output {
        Output::copied(name, Value::Local(name.to_owned()), ty, shape)
    }
}
