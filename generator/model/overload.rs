//! One way to call C++: its arguments, its call, its results and what it leaves alive.

use super::{Action, Code, Doc, Holder, Initializer, Link, Output, Shape, Step, Value};
use crate::api::Type;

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

/// As what the runtime reads a Lua value.
#[derive(Clone, Debug, PartialEq)]
pub enum Read {
    Plain(Type),
    /// The same, but its integers are sizes, which a negative number does not wrap around to.
    Size(Type),
    /// An integer or a buffer of them, which takes the nearest to a fraction.
    Rounded(Box<Read>),
    /// Nil gives an empty one.
    OrNil(Box<Read>),
    /// A table or a string of these elements.
    Buffer(Type),
    /// A `std::function`, by a special codec.
    Coded {
        function: Type,
        codec: Code,
    },
    /// The script's methods for this generated subclass.
    Methods(Type),
    Opaque(Opaque),
    /// A function for a C callback, less its user pointer. `original` has all that callback's parameters.
    Callback {
        original: Type,
        result: Type,
        parameters: Vec<Read>,
    },
}

/// A pointer that only parameters of the same `name` accept.
#[derive(Clone, Debug, PartialEq)]
pub struct Opaque {
    pub pointer: Type,
    pub name: String,
}

/// What an argument's local holds if the script leaves the argument out, and the body uses it.
#[derive(Clone, Debug, PartialEq)]
pub struct Fill {
    pub ty: Type,
    /// The C++ default, or else an empty value.
    pub value: Option<Code>,
}

/// One argument of a call from Lua.
#[derive(Clone, Debug)]
pub struct Argument {
    /// In the stub, and of the C++ local that holds it.
    pub name: String,
    pub read: Read,
    pub shape: Shape,
    pub kind: Kind,
    pub is_writable: bool,
    /// Takes plain tables and whatever its class is implicitly constructed from.
    pub converts: bool,
    pub fill: Option<Fill>,
}

/// How a local reaches a C++ parameter.
#[derive(Clone, Debug, PartialEq)]
pub enum Pass {
    AsIs,
    Move,
    /// So that an overload that writes its argument cannot win.
    Const,
    Address,
    /// By an explicit copy constructor.
    Copy(Type),
    /// A pointer to its elements.
    Data,
    /// A plain function with these parameters, which calls the one that its user pointer points at.
    Trampoline {
        parameters: Vec<Type>,
        user_position: usize,
    },
    /// Its address, once it has been moved to where it lasts.
    Persist,
    /// A stream that reads its text.
    Stream,
    /// A pointer past its elements.
    End,
    /// The address of what an optional holds, or null.
    AddressIfAny,
    /// No local, but the format that prints the next argument as it is.
    TextFormat,
    /// No local, but the parameter's own default.
    Default(Fill),
    /// The number of its elements, as this type.
    Length(Type),
    /// The handle that it stands in for.
    Handle,
    /// Text, copied to where it lasts.
    Intern,
    Span {
        element: Type,
        extent: Option<u64>,
    },
    /// No local, but the `lua_glue::Call`.
    Call,
    /// No one local, but a value that is put together from several.
    Assembled(Initializer),
    Rule(Code),
}

/// One argument of the C++ call.
#[derive(Clone, Debug)]
pub struct Passed {
    pub local: String,
    pub pass: Pass,
    /// How many Lua arguments it needs.
    pub needs: usize,
    /// With fewer, an empty value of this type stands in its place; `None` leaves it to the C++ default.
    pub otherwise: Option<Type>,
}

/// Where a field or a variable is.
#[derive(Clone, Debug)]
pub enum Place {
    /// Of the receiver.
    Field(String),
    /// By qualified name.
    Variable(String),
}

#[derive(Clone, Debug, Default)]
pub enum Callee {
    /// The steps and the outputs are all there is.
    #[default]
    Nothing,
    Method(String),
    /// By qualified name.
    Function(String),
    Constructor(Type),
    /// Converts the receiver.
    Cast(Type),
    /// A default object, whose first members are assigned from what is passed.
    Aggregate {
        ty: Type,
        members: Vec<String>,
    },
    /// A prefix or infix operator.
    Operator(String),
    /// The receiver's `operator[]`. If a second argument is passed, the element is assigned from it.
    Subscript,
    Assign(Place),
    /// Element by element.
    AssignArray(Place),
    /// A rule's function, which gets the receiver and the same arguments.
    Through(Code),
    /// A rule's expression for the whole call.
    Rule(Code),
}

/// How the local `result` takes the call's value.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Capture {
    #[default]
    Discard,
    Copy,
    Address,
    /// Into a new object on the heap.
    New(Type),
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
    /// Counts that another overload has taken, or makes ambiguous.
    pub lost_counts: Vec<usize>,
    /// The parameters that a script cannot give, each with the reason.
    pub unreachable: Vec<(String, String)>,

    /// A body runs these three lists in order, with its links prepared after the second. Locals are trivial.
    pub locals: Vec<Step>,
    pub requires: Vec<Step>,
    pub before: Vec<Step>,
    pub callee: Callee,
    pub passed: Vec<Passed>,
    pub capture: Capture,
    pub after: Vec<Step>,
    /// If false, every output is nil.
    pub valid: Option<Code>,
    pub outputs: Vec<Output>,
    pub links: Vec<(Holder, Link)>,
    /// Whether the receiver's native size may have changed.
    pub measures: bool,
    /// Whether the result is likely the receiver itself, which then needs no search for its owner.
    pub chains: bool,
    /// `[[nodiscard]]`.
    pub must_use: bool,
    /// The class that collects the library's reason for a failure.
    pub log: Option<Code>,

    /// Takes the numbers of a value that another overload takes whole.
    pub is_spread: bool,
    /// A constructor that another class's conversion gives, and that loses a tie.
    pub is_conversion: bool,
    pub is_preferred: bool,
    /// Takes text for a stream or a pair of parameters, so it loses to an overload that takes the text as it is.
    pub is_adapted: bool,
    pub waits: bool,
    /// May run Lua or leave the VM, so its arguments are busy meanwhile.
    pub is_guarded: bool,
    pub allows_busy: bool,
    /// Leaves references into its writable arguments valid.
    pub preserves: bool,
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
    /// One that its codec reads into a temporary.
    pub fn temporary(name: &str, read: Read, shape: Shape) -> Argument {
        Argument {
            name: name.to_owned(),
            read,
            shape,
            kind: Kind::Custom,
            is_writable: false,
            converts: false,
            fill: None,
        }
    }

    pub fn or_nil(self) -> Argument {
        Argument { read: Read::OrNil(self.read.into()), shape: self.shape.optional(), ..self }
    }
}

impl Passed {
    /// One that is there however few arguments Lua gives.
    pub fn new(local: &str, pass: Pass) -> Passed {
        Passed { local: local.to_owned(), pass, needs: 0, otherwise: None }
    }
}

impl Overload {
    /// The counts of arguments that it takes.
    pub fn counts(&self) -> impl Iterator<Item = usize> + '_ {
        (self.required..=self.arguments.len()).filter(|count| !self.lost_counts.contains(count))
    }

    /// The arguments of the C++ call when Lua gives `count`.
    pub fn passed_with(&self, count: usize) -> impl Iterator<Item = &Passed> {
        self.passed.iter().take_while(move |it| it.needs <= count || it.otherwise.is_some())
    }

    /// The number of the argument `name`, from 1.
    pub fn number_of(&self, name: &str) -> Option<usize> {
        self.arguments.iter().position(|argument| argument.name == name).map(|position| position + 1)
    }

    pub fn require(&mut self, action: Action) {
        self.requires.push(action.into());
        self.settle_steps();
    }

    /// Notes how many arguments each step needs, once all arguments are known.
    pub fn settle_steps(&mut self) {
        for step in [&mut self.requires, &mut self.before, &mut self.after].into_iter().flatten() {
            let is_precondition = matches!(step.action, Action::Require(_));
            let is_needed = |it: &Argument| step.action.uses(&it.name) && !(is_precondition && it.fill.is_some());
            step.needs = self.arguments.iter().rposition(is_needed).map_or(0, |last| last + 1);
        }
    }

    /// Whether its first argument is a receiver, or stands for one.
    pub fn has_self(&self) -> bool {
        self.arguments.first().is_some_and(|first| first.name == "self" && first.shape.class().is_some())
    }

    /// Whether a false or nil result is followed by the reason.
    pub fn gives_reason(&self) -> bool {
        let can_fail = matches!(&self.outputs[..], [Output { shape: Shape::Boolean | Shape::Optional(_), .. }]);
        self.log.is_some() && self.capture == Capture::Copy && can_fail
    }

    /// The name by which people know an argument. Only a method has a `self`.
    pub fn shown_name<'a>(&self, argument: &'a Argument) -> &'a str {
        if self.is_conversion && argument.name == "self" { "value" } else { &argument.name }
    }

    pub fn takes(&self, count: usize) -> bool {
        self.counts().any(|taken| taken == count)
    }

    pub fn takes_callback(&self) -> bool {
        self.arguments.iter().any(|argument| argument.shape.any(&|shape| matches!(shape, Shape::Callback { .. })))
    }

    /// Whether its body holds nothing with a destructor, so that Lua may raise across it.
    pub fn is_simple(&self) -> bool {
        let objects = self.outputs.iter().filter(|output| !output.shape.is_scalar()).count();
        if self.log.is_some() {
            return false;
        }
        let searches = self.outputs.iter().any(|output| matches!(output.value, Value::AnyPayload(_)));
        let is_scalar = |it: &Argument| it.shape.present().is_scalar() || it.kind == Kind::Value;
        let fills_objects = self.arguments.iter().any(|it| it.fill.is_some() && !is_scalar(it));
        !self.is_guarded
            && objects <= 1
            && !searches
            && !fills_objects
            && self.before.is_empty()
            && self.after.is_empty()
    }
}
