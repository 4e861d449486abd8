//! The results of a Lua call: where each value comes from, and how it is pushed.

use super::{Code, ElementCount, Opaque, Place, Shape};
use crate::api::Type;

/// One alternative of a class that wraps a `std::variant`. `test` and `get` name the member templates that access it.
#[derive(Clone, Debug)]
pub struct Alternative {
    pub name: String,
    pub ty: Type,
    pub test: String,
    pub get: String,
}

/// The source of an output's value.
#[derive(Clone, Debug)]
pub enum Value {
    Result,
    Receiver,
    /// A local variable that the call has written, such as an out parameter.
    Local(String),
    At(Place),
    AddressOf(Place),
    /// A copy of a C array, as a `std::array` or a string.
    CopyOfArray(Place),
    /// A number inside the value `whole`. `path` lists the field names that lead to it.
    Component {
        whole: Box<Value>,
        path: Vec<String>,
    },
    /// The result, wrapped by `fromHandle` of the class that a `via` rule names.
    FromHandle(Type),
    /// A copy of `count` elements from the local `buffer`, or else from the pointer that the call returned. `cast` is
    /// the element type of a `void*` result.
    Elements {
        buffer: Option<String>,
        cast: Option<Type>,
        count: Code,
        as_string: bool,
    },
    /// A local string, cut at its first NUL.
    Terminated(String),
    /// The text that the call wrote to a local stream.
    Streamed(String),
    Opaque(Opaque, Box<Value>),
    /// The number of elements in the receiver.
    Count(ElementCount),
    /// The three results of `__pairs` for a receiver with an integer `operator[]`.
    Iterator,
    /// The bytes of a container result, as a string.
    Bytes,
    /// Text for `tostring`, such as "Point(1, 2)".
    Description {
        name: String,
        numbers: Vec<Value>,
    },
    /// Text for `tostring` that lists the floats in an array field.
    ArrayDescription {
        name: String,
        array: Place,
    },
    /// The expression from the rule `text`.
    Text(Code),
    /// An iterator function that calls the receiver's method of this name at each step.
    RepeatedCall(String),
    Holds(Alternative),
    Payload(Alternative),
    AlternativeName(Vec<Alternative>),
    /// The alternative that the receiver currently holds.
    AnyPayload(Vec<Alternative>),
    /// The receiver's element at the argument `index`. The reference looks the element up again on each use, so it
    /// survives reallocation.
    Element {
        container: Type,
        index: String,
        index_type: Type,
        count: ElementCount,
    },
}

/// How an output is pushed, which decides who owns it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Push {
    Copy,
    /// A new heap object, which Lua then owns.
    New,
    Reference,
    /// A table with a copy of each element of a range. Each copy gets the result's links. If the range is the receiver,
    /// an iterator over that table is returned, for `__pairs`.
    Each,
    /// A reference to a member of the receiver, which is writable if the receiver is.
    Member,
    /// Pointers or smart pointers, alone or in containers, whose objects may be owned by the arguments or point at
    /// them.
    Referring {
        is_borrowed: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Output {
    pub name: String,
    pub value: Value,
    /// The C++ type that is pushed, which decides the codec headers to include. `Void` if no optional header is needed.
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

    /// An output that copies the local variable `name`, which the call has written.
    pub fn written(name: &str, ty: &Type, shape: Shape) -> Output {
        Output::copied(name, Value::Local(name.to_owned()), ty, shape)
    }
}
