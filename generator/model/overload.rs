//! One overload of a Lua function: its arguments, its C++ call, its results, and the objects that it keeps alive.

use super::{Action, Code, Doc, Holder, Initializer, Link, Output, Shape, Step, Value};
use crate::api::Type;

/// How LuaGlue decodes an argument. Mirrors `lua_glue::Kind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Boolean,
    Integer,
    Number,
    Value,
    Object,
    Custom,
}

/// The C++ type as which an argument is read from Lua.
#[derive(Clone, Debug, PartialEq)]
pub enum Read {
    Plain(Type),
    /// Like `Plain`, but negative integers are refused and do not wrap around, because they are sizes.
    Size(Type),
    /// An integer, or a buffer of integers, that accepts a fraction and rounds it.
    Rounded(Box<Read>),
    /// Also accepts nil, which gives an empty value.
    OrNil(Box<Read>),
    /// An array of this element type, from a table or from a string of bytes.
    Buffer(Type),
    /// A `std::function` that a special codec reads.
    Coded {
        function: Type,
        codec: Code,
    },
    /// The table of methods with which a script constructs this generated subclass.
    Methods(Type),
    Opaque(Opaque),
    /// A Lua function for a C callback. `parameters` omits the user pointer, and `original` is the full signature.
    Callback {
        original: Type,
        result: Type,
        parameters: Vec<Read>,
    },
}

/// A pointer that scripts cannot dereference. Only parameters with the same type `name` accept it.
#[derive(Clone, Debug, PartialEq)]
pub struct Opaque {
    pub pointer: Type,
    pub name: String,
}

/// The value of an omitted argument, for a body that uses the argument outside the call, as in a precondition.
#[derive(Clone, Debug, PartialEq)]
pub struct DefaultValue {
    pub ty: Type,
    /// The C++ default argument. `None` means a value-initialized `ty`.
    pub value: Option<Code>,
}

/// One argument that a script passes.
#[derive(Clone, Debug)]
pub struct Argument {
    /// The name in the stub, and of the C++ local variable that holds the argument.
    pub name: String,
    pub read: Read,
    pub shape: Shape,
    pub kind: Kind,
    pub is_writable: bool,
    /// Whether the argument also accepts plain tables and the sources of its class's implicit constructors.
    pub converts: bool,
    pub default_value: Option<DefaultValue>,
}

/// The expression by which a local variable is passed to a C++ parameter.
#[derive(Clone, Debug, PartialEq)]
pub enum Pass {
    AsIs,
    Move,
    /// `std::as_const`, so that C++ cannot pick an overload that takes a non-const reference.
    Const,
    Address,
    /// A copy, made by calling an explicit copy constructor.
    Copy(Type),
    /// A pointer to the local's first element.
    Data,
    /// A C function with these parameters, which calls the `std::function` behind its user pointer.
    Trampoline {
        parameters: Vec<Type>,
        user_position: usize,
    },
    /// The address of a copy of the local that lives until the process ends.
    Persist,
    /// An input stream that reads the local string.
    Stream,
    /// A pointer past the local's last element.
    End,
    /// The address of a local optional's value, or null if the optional is empty.
    AddressIfAny,
    /// The literal `"%s"`, so that a printf-style function prints the next argument verbatim. Uses no local.
    TextFormat,
    /// The parameter's default argument. Uses no local.
    Default(DefaultValue),
    /// The local's number of elements, converted to this type.
    Length(Type),
    /// The result of `getHandle()`, for a class that a `via` rule names.
    Handle,
    /// A copy of the local string that lives until the process ends.
    Intern,
    Span {
        element: Type,
        extent: Option<u64>,
    },
    /// The `lua_glue::Call` of the running function. Uses no local.
    Call,
    /// A braced initializer made of several locals.
    Assembled(Initializer),
    Rule(Code),
}

/// One argument of the C++ call.
#[derive(Clone, Debug)]
pub struct Passed {
    pub local: String,
    pub pass: Pass,
    /// The number of Lua arguments that a call must have for this C++ argument to be passed.
    pub min_arguments: usize,
    /// With fewer Lua arguments, an empty value of this type is passed. `None` leaves the parameter to its C++ default.
    pub otherwise: Option<Type>,
}

/// The C++ lvalue of a field or a variable.
#[derive(Clone, Debug)]
pub enum Place {
    /// A data member of the receiver.
    Field(String),
    /// A variable, by qualified name.
    Variable(String),
}

/// The C++ expression that an overload evaluates.
#[derive(Clone, Debug, Default)]
pub enum Callee {
    /// No call. The body consists of its steps and outputs.
    #[default]
    Nothing,
    Method(String),
    /// A free or static function, by qualified name.
    Function(String),
    Constructor(Type),
    /// A `static_cast` of the receiver.
    Cast(Type),
    /// A default-constructed object, whose leading `members` are then assigned from the arguments.
    Aggregate {
        ty: Type,
        members: Vec<String>,
    },
    /// A prefix or infix operator, by its symbol.
    Operator(String),
    /// The receiver's `operator[]`. With a second argument, assigns that argument to the element.
    Subscript,
    Assign(Place),
    /// Assigns to a C array, element by element.
    AssignArray(Place),
    /// The function from the rule `through`, which takes the receiver and the original arguments.
    Through(Code),
    /// The expression from the rule `call`.
    Rule(Code),
}

/// How the value of the C++ call is stored in the local variable `result`.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Capture {
    #[default]
    Discard,
    Copy,
    Address,
    /// Constructs a heap object of this type from the value.
    New(Type),
}

/// One signature of a Lua function. It accepts from `required` to all of its `arguments`, except `lost_counts`.
#[derive(Clone, Debug, Default)]
pub struct Overload {
    pub doc: Doc,
    /// The declaration that the overload binds, as an index into `Module::coverage`.
    pub origin: Option<usize>,
    /// The parameter types of the C++ function.
    pub parameter_types: Vec<Type>,
    /// Whether the first argument is `self`.
    pub is_method: bool,
    pub arguments: Vec<Argument>,
    pub required: usize,
    /// Argument counts that this overload does not accept, because another overload takes them or C++ finds them
    /// ambiguous.
    pub lost_counts: Vec<usize>,
    /// The C++ parameters that scripts cannot pass, each with the reason.
    pub unreachable: Vec<(String, String)>,

    /// A body runs `locals`, `requires`, the preparations for `links`, `before`, the call, and `after`, in that order.
    /// The variables that `locals` declares have no destructors.
    pub locals: Vec<Step>,
    pub requires: Vec<Step>,
    pub before: Vec<Step>,
    pub callee: Callee,
    pub passed: Vec<Passed>,
    pub capture: Capture,
    pub after: Vec<Step>,
    /// The condition from the rule `valid`. If it is false after the call, every output is nil.
    pub valid: Option<Code>,
    pub outputs: Vec<Output>,
    pub links: Vec<(Holder, Link)>,
    /// Whether the call may change the memory that the receiver holds, so that the rule `size` is evaluated again.
    pub updates_native_size: bool,
    /// Whether the result is probably the receiver, as in a chained call. Testing for that saves a lookup of the
    /// userdata.
    pub may_return_receiver: bool,
    /// Whether the C++ function is `[[nodiscard]]`.
    pub must_use: bool,
    /// The class from the rule `explained_by`, which collects the library's reason for a failure.
    pub explained_by: Option<Code>,

    /// Whether this is the variant of another overload that takes a value's components as separate numbers.
    pub is_spread: bool,
    /// Whether this is a constructor made from another class's conversion operator. Such a constructor loses ties.
    pub is_conversion: bool,
    pub is_preferred: bool,
    /// Whether one Lua argument is adapted to a stream or to a pair of parameters. Such an overload loses ties.
    pub is_adapted: bool,
    pub waits: bool,
    /// Whether the call may run Lua or leave the VM, so that LuaGlue must mark its arguments busy meanwhile.
    pub marks_busy: bool,
    pub allows_busy: bool,
    /// Whether references into the writable arguments stay valid after the call.
    pub preserves_references: bool,
}

impl Read {
    pub fn ty(&self) -> &Type {
        match self {
            Read::OrNil(inner) | Read::Rounded(inner) => inner.ty(),
            Read::Plain(ty) | Read::Size(ty) | Read::Buffer(ty) | Read::Methods(ty) => ty,
            Read::Coded { function: ty, .. }
            | Read::Callback { original: ty, .. }
            | Read::Opaque(Opaque { pointer: ty, .. }) => ty,
        }
    }
}

impl Argument {
    /// An argument that its codec converts into a temporary C++ value.
    pub fn temporary(name: &str, read: Read, shape: Shape) -> Argument {
        Argument {
            name: name.to_owned(),
            read,
            shape,
            kind: Kind::Custom,
            is_writable: false,
            converts: false,
            default_value: None,
        }
    }

    pub fn or_nil(self) -> Argument {
        Argument { read: Read::OrNil(self.read.into()), shape: self.shape.optional(), ..self }
    }
}

impl Passed {
    /// A C++ argument that is always passed, whatever the number of Lua arguments.
    pub fn new(local: &str, pass: Pass) -> Passed {
        Passed { local: local.to_owned(), pass, min_arguments: 0, otherwise: None }
    }
}

impl Overload {
    /// The numbers of Lua arguments that the overload accepts.
    pub fn counts(&self) -> impl Iterator<Item = usize> + '_ {
        (self.required..=self.arguments.len()).filter(|count| !self.lost_counts.contains(count))
    }

    /// The arguments of the C++ call when the script passes `count` arguments.
    pub fn passed_with(&self, count: usize) -> impl Iterator<Item = &Passed> {
        self.passed.iter().take_while(move |it| it.min_arguments <= count || it.otherwise.is_some())
    }

    /// The Lua stack index of the argument `name`, counting from 1.
    pub fn number_of(&self, name: &str) -> Option<usize> {
        self.arguments.iter().position(|argument| argument.name == name).map(|position| position + 1)
    }

    pub fn require(&mut self, action: Action) {
        self.requires.push(action.into());
        self.update_min_arguments();
    }

    /// Sets each step's `min_arguments`. Call it once `arguments` is complete.
    pub fn update_min_arguments(&mut self) {
        for step in [&mut self.requires, &mut self.before, &mut self.after].into_iter().flatten() {
            let is_precondition = matches!(step.action, Action::Require(_));
            let is_needed =
                |it: &Argument| step.action.uses(&it.name) && !(is_precondition && it.default_value.is_some());
            step.min_arguments = self.arguments.iter().rposition(is_needed).map_or(0, |last| last + 1);
        }
    }

    /// Whether the first argument is an object named `self`: a method's receiver, or the first parameter of an
    /// extension.
    pub fn has_self(&self) -> bool {
        self.arguments.first().is_some_and(|first| first.name == "self" && first.shape.class().is_some())
    }

    /// Whether a false or nil result is followed by a second result with the library's reason.
    pub fn gives_reason(&self) -> bool {
        let can_fail = matches!(&self.outputs[..], [Output { shape: Shape::Boolean | Shape::Optional(_), .. }]);
        self.explained_by.is_some() && self.capture == Capture::Copy && can_fail
    }

    /// An argument's name in the stub and in errors. A conversion's `self` is shown as `value`, since it is not a
    /// method.
    pub fn shown_name<'a>(&self, argument: &'a Argument) -> &'a str {
        if self.is_conversion && argument.name == "self" { "value" } else { &argument.name }
    }

    pub fn takes(&self, count: usize) -> bool {
        self.counts().any(|taken| taken == count)
    }

    pub fn takes_callback(&self) -> bool {
        self.arguments.iter().any(|argument| argument.shape.any(&|shape| matches!(shape, Shape::Callback { .. })))
    }

    /// Whether LuaGlue must mark the arguments busy. Making a link allocates, which may run a finalizer.
    pub fn is_guarded(&self) -> bool {
        self.marks_busy || !self.links.is_empty()
    }

    /// Whether the body calls a method and then makes the receiver retain one argument, and does nothing else that may
    /// run Lua. Only that last step then needs a guard.
    pub fn is_plain_setter(&self) -> bool {
        matches!(self.links[..], [(Holder::Receiver, Link::Retain { lends: false, .. })])
            && matches!(self.callee, Callee::Method(_))
            && self.arguments.first().is_some_and(|receiver| receiver.kind == Kind::Object)
            && self.outputs.is_empty()
            && [&self.requires, &self.before, &self.after].iter().all(|steps| steps.is_empty())
            && self.valid.is_none()
    }

    /// Whether the body has no local with a destructor, so that a Lua error may jump out of it.
    pub fn is_simple(&self) -> bool {
        let objects = self.outputs.iter().filter(|output| !output.shape.is_scalar()).count();
        if self.explained_by.is_some() {
            return false;
        }
        let searches = self.outputs.iter().any(|output| matches!(output.value, Value::AnyPayload(_)));
        let is_scalar = |it: &Argument| it.shape.present().is_scalar() || it.kind == Kind::Value;
        let has_object_defaults = self.arguments.iter().any(|it| it.default_value.is_some() && !is_scalar(it));
        !self.marks_busy
            && (self.links.is_empty() || self.is_plain_setter())
            && objects <= 1
            && !searches
            && !has_object_defaults
            && self
                .before
                .iter()
                .chain(&self.after)
                .all(|step| matches!(&step.action, Action::Run(code) if code.is_call()))
    }
}
