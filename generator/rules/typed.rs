//! The merged rule of one declaration, with a separate type for each kind of declaration. The planner sees rules only
//! in this form.

use super::CallbackRule;
use super::keys::{Category, Keys, Variant, distinct};
use crate::api::{Function, Parameter, Type};
use crate::model::{Code, Precondition};

/// The rule of a declaration that is not a function.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// The reason for excluding the declaration.
    pub exclude: Option<String>,
    pub name: Option<String>,
    pub conversion: Option<Conversion>,
    pub by_kind: KindRule,
}

/// How a type that is not bound as a class converts to and from Lua.
#[derive(Clone, Debug)]
pub enum Conversion {
    /// Through a `lua_glue::Codec`, with this Lua type.
    Codec(String),
    /// Through the class of this name, which has `fromHandle` and `getHandle`.
    Via(String),
}

#[derive(Clone, Debug, Default)]
pub enum KindRule {
    #[default]
    None,
    /// The members of an inline namespace go in its parent's table.
    Namespace {
        is_inline: bool,
    },
    Class(ClassRule),
    /// `offset` is added to the enum's values in Lua, so that overloads can tell them from other integers.
    Enum {
        offset: i64,
        is_flags: bool,
    },
    /// The preconditions of the variable's setter.
    Variable(Vec<Precondition>),
}

#[derive(Clone, Debug, Default)]
pub struct ClassRule {
    /// Whether to generate a subclass whose virtual functions call Lua.
    pub is_interface: bool,
    /// The C++ class that handles the generated subclass's `by_policy` functions.
    pub policy: Option<Code>,
    /// An expression for the bytes of memory that an object owns outside itself.
    pub size: Option<Code>,
    /// Whether even const calls are refused while another call is using the object.
    pub is_exclusive: bool,
    /// The names of derived classes, each with the condition under which an object has that class.
    pub downcasts: Vec<(String, Code)>,
    /// Whether the class may be passed and returned as separate numbers.
    pub has_components: bool,
    /// Overrides the generator's guess of whether a copy that C++ allows is safe.
    pub is_copyable: Option<bool>,
    /// Whether the class's 8- and 16-bit integers accept a fraction, and round it.
    pub rounds: bool,
    /// An expression for the result of `tostring`.
    pub text: Option<Code>,
    pub variant: Option<Variant>,
}

#[derive(Clone, Debug, Default)]
pub struct FunctionRule {
    pub exclude: Option<String>,
    /// The reason to skip the function, if its rules do not fit it or it would not compile.
    pub skip_reason: Option<String>,
    pub names: Vec<String>,
    /// For a function template, the Lua name and the types of each instance to bind.
    pub instances: Vec<(String, Vec<Type>)>,
    /// One rule for each of the function's parameters.
    pub parameters: Vec<ParameterRule>,
    pub preconditions: Vec<Precondition>,
    /// The slots whose objects the call releases.
    pub releases: Vec<SlotRule>,
    /// The number of elements that were filled, that the returned pointer points at, or that `operator[]` can reach.
    pub count: Option<Code>,
    /// A condition for whether the out parameters are valid. They replace the function's result, and are nil if it is
    /// false.
    pub valid: Option<Code>,
    pub before: Vec<Code>,
    pub after: Vec<Code>,
    /// An expression to evaluate in place of the call.
    pub call: Option<Code>,
    /// A function to call instead, with the receiver and the same arguments.
    pub through: Option<Code>,
    /// Whether the function wins against overloads that Lua cannot tell from it.
    pub is_preferred: bool,
    /// The class that collects the library's reason for a failure.
    pub explained_by: Option<Code>,
    /// The name of an extra method that yields this method's results in a `for` loop.
    pub iterator: Option<String>,
    /// Whether the function's 8- and 16-bit integers accept a fraction, and round it.
    pub rounds: bool,
    /// Whether the call blocks, and so may let other threads enter the VM.
    pub waits: bool,
    /// Whether the call may run callbacks that its arguments do not hold.
    pub runs_callbacks: bool,
    /// Whether the call is safe on an object that another call is using.
    pub allows_busy: bool,
    /// Whether callbacks that the call runs may modify the call's arguments.
    pub allows_changes: bool,
    /// The parameters whose objects the call destroys. `*` means every object that the first argument owns.
    pub destroys: Vec<String>,
    /// Whether the call invalidates references into memory that its writable arguments manage. `None` means to guess.
    pub invalidates: Option<bool>,
    /// Whether Lua implementations are forbidden to override the function.
    pub is_sealed: bool,
    /// The function that a Lua implementation calls instead of the base's, if the script does not override this one.
    pub fallback: Option<Code>,
    /// The Lua signature of the method, if a Lua implementation calls it through the class's `policy`.
    pub by_policy: Option<String>,
    /// See `Keys::guards`.
    pub guards: bool,
    /// Whether the rule has `unguarded`, which says that a changed function does not need the guards that it lost.
    pub(super) is_unguarded: bool,
    pub(super) has_code: bool,
}

#[derive(Clone, Debug, Default)]
pub struct ParameterRule {
    /// Whether any key of the function's rule lists this parameter.
    pub is_mentioned: bool,
    pub retention: Option<Retention>,
    pub is_nullable: bool,
    /// Whether the call only writes the parameter, which Lua then gets as a result.
    pub is_out: bool,
    /// Whether the call reads and writes the parameter, which Lua then passes and gets back as a result.
    pub is_inout: bool,
    /// For an input buffer, the name of the parameter that holds its size.
    pub size: Option<String>,
    /// For an input buffer without a size parameter, its minimum number of elements.
    pub least: Option<Code>,
    /// For an output buffer, its capacity in elements.
    pub capacity: Option<Code>,
    /// An expression to pass in place of the parameter.
    pub passes: Option<Code>,
    pub codec: Option<CallbackRule>,
    /// Whether scripts must pass the parameter although it has gained a default, because the rule's C++ relies on its
    /// value.
    pub is_mandatory: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Retention {
    Borrowed,
    /// Kept alive after the call, replacing the previous object in `slot`. With `lends`, another thread reads the
    /// object.
    Kept {
        slot: SlotRule,
        lends: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum SlotRule {
    All,
    Named(String),
    /// A separate slot for each value of the parameter with this name.
    PerValueOf(String),
}

fn code(text: Option<&String>) -> Option<Code> {
    text.cloned().map(Code)
}

impl Rule {
    pub(super) fn new(keys: Keys, category: Category) -> Rule {
        let by_kind = match category {
            Category::Namespace => KindRule::Namespace { is_inline: keys.inline == Some(true) },
            Category::Enum => KindRule::Enum { offset: keys.offset.unwrap_or(0), is_flags: keys.flags == Some(true) },
            Category::Variable => KindRule::Variable(keys.preconditions()),
            Category::Class => KindRule::Class(ClassRule {
                is_interface: keys.implement == Some(true),
                policy: keys.policy.map(Code),
                size: keys.size.map(Code),
                is_exclusive: keys.exclusive == Some(true),
                downcasts: keys.downcast.into_iter().map(|(class, condition)| (class, Code(condition))).collect(),
                has_components: keys.components == Some(true),
                is_copyable: keys.copyable,
                rounds: keys.rounds == Some(true),
                text: keys.text.map(Code),
                variant: keys.variant,
            }),
            _ => KindRule::None,
        };
        let conversion = keys.codec.map(Conversion::Codec).or(keys.via.map(Conversion::Via));
        Rule { exclude: keys.exclude, name: keys.r#as.into_iter().next(), conversion, by_kind }
    }

    pub fn class(&self) -> ClassRule {
        if let KindRule::Class(rule) = &self.by_kind { rule.clone() } else { ClassRule::default() }
    }

    pub fn preconditions(&self) -> &[Precondition] {
        if let KindRule::Variable(preconditions) = &self.by_kind { preconditions } else { &[] }
    }
}

impl FunctionRule {
    pub(super) fn new(keys: &Keys, function: &Function) -> FunctionRule {
        let statements = |texts: &[String]| distinct(texts.iter().cloned().map(Code));
        FunctionRule {
            exclude: keys.exclude.clone(),
            skip_reason: keys.skip_reason.clone(),
            names: distinct(keys.r#as.iter().cloned()),
            instances: Vec::new(),
            parameters: function.parameters.iter().map(|parameter| ParameterRule::new(keys, parameter)).collect(),
            preconditions: keys.preconditions(),
            releases: keys.releases.iter().map(|slot| SlotRule::new(slot)).collect(),
            count: code(keys.count.as_ref()),
            valid: code(keys.valid.as_ref()),
            before: statements(&keys.before),
            after: statements(&keys.after),
            call: code(keys.call.as_ref()),
            through: code(keys.through.as_ref()),
            is_preferred: keys.prefer == Some(true),
            explained_by: code(keys.explained_by.as_ref()),
            iterator: keys.iterator.clone(),
            rounds: keys.rounds == Some(true),
            waits: keys.waits == Some(true),
            runs_callbacks: keys.runs_callbacks == Some(true),
            allows_busy: keys.allows_busy == Some(true),
            allows_changes: keys.allows_changes == Some(true),
            destroys: distinct(keys.destroys.iter().cloned()),
            invalidates: keys.invalidates,
            is_sealed: keys.overridable == Some(false),
            fallback: code(keys.fallback.as_ref()),
            by_policy: keys.by_policy.clone(),
            guards: keys.guards(),
            is_unguarded: keys.unguarded.is_some(),
            has_code: keys.code().next().is_some(),
        }
    }

    /// Whether the rule supplies its own call, so that the declared function need not be callable.
    pub fn replaces_call(&self) -> bool {
        self.through.is_some() || self.call.is_some()
    }

    /// The position of the pointer parameter whose size is held by the parameter `name`.
    pub fn buffer_sized_by(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.size.as_deref() == Some(name))
    }
}

impl ParameterRule {
    fn new(keys: &Keys, Parameter { name, default, .. }: &Parameter) -> ParameterRule {
        let lends = keys.lends.contains_key(name);
        let slot = keys.retains.get(name).or(keys.lends.get(name));
        let kept = slot.map(|slot| Retention::Kept { slot: SlotRule::new(slot), lends });
        ParameterRule {
            is_mentioned: keys.parameters().any(|named| named == name),
            retention: if keys.borrows.contains(name) || keys.destroys.contains(name) {
                Some(Retention::Borrowed)
            } else {
                kept
            },
            is_nullable: keys.nullable.contains(name),
            is_out: keys.out.contains(name),
            is_inout: keys.inout.contains(name),
            size: keys.buffers.get(name).cloned(),
            least: code(keys.needs.get(name)),
            capacity: code(keys.fills.get(name)),
            passes: code(keys.passes.get(name)),
            codec: None,
            is_mandatory: default.is_some() && keys.mandatory.contains(name),
        }
    }

    pub fn is_kept(&self) -> bool {
        matches!(self.retention, Some(Retention::Kept { .. }))
    }

    pub fn is_borrowed(&self) -> bool {
        self.retention == Some(Retention::Borrowed)
    }
}

impl SlotRule {
    fn new(text: &str) -> SlotRule {
        match text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            Some(parameter) => SlotRule::PerValueOf(parameter.to_owned()),
            None if text == "*" => SlotRule::All,
            None => SlotRule::Named(text.to_owned()),
        }
    }
}
