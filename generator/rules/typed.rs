//! What the rules say of one declaration, in the terms of its kind. The planner sees no other form of a rule.

use super::CallbackRule;
use super::keys::{Keys, Target, Variant, distinct};
use crate::api::{Function, Parameter, Type};
use crate::model::{Code, Precondition};

/// The rule of anything but a function.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// Why the declaration has no meaning in Lua.
    pub exclude: Option<String>,
    pub name: Option<String>,
    pub conversion: Option<Conversion>,
    pub specific: Specific,
}

/// How a type reaches Lua without being bound.
#[derive(Clone, Debug)]
pub enum Conversion {
    /// By a `lua_glue::Codec`, as this Lua type.
    Codec(String),
    /// As this class, which has `fromHandle` and `getHandle`.
    Via(String),
}

#[derive(Clone, Debug, Default)]
pub enum Specific {
    #[default]
    None,
    /// An inline one has its members in its parent's table.
    Namespace {
        is_inline: bool,
    },
    Class(ClassRule),
    /// `offset` is added to its values, so that Lua can tell them from other integers.
    Enum {
        offset: i64,
        is_flags: bool,
    },
    /// What its setter demands.
    Variable(Vec<Precondition>),
}

#[derive(Clone, Debug, Default)]
pub struct ClassRule {
    /// Gets a subclass whose virtual functions call Lua.
    pub is_interface: bool,
    /// The C++ class that serves such a subclass's `by_policy` functions.
    pub policy: Option<Code>,
    /// The bytes that an object holds besides itself.
    pub size: Option<Code>,
    /// Refuses any use while a call is using it.
    pub is_exclusive: bool,
    /// Derived classes by name, each with the condition under which an object is one.
    pub downcasts: Vec<(String, Code)>,
    /// May be given and taken as separate numbers.
    pub has_components: bool,
    /// Whether Lua may copy it, if C++ can.
    pub is_copyable: Option<bool>,
    /// Its narrow integers take the nearest to a fraction.
    pub rounds: bool,
    /// What `tostring` gives.
    pub text: Option<Code>,
    pub variant: Option<Variant>,
}

#[derive(Clone, Debug, Default)]
pub struct FunctionRule {
    pub exclude: Option<String>,
    /// Why the rules cannot be trusted with the function, which then is not bound.
    pub misfit: Option<String>,
    pub names: Vec<String>,
    /// For a template, the Lua name of each instance to bind, and its types.
    pub instances: Vec<(String, Vec<Type>)>,
    /// One for each of the function's parameters.
    pub parameters: Vec<ParameterRule>,
    pub preconditions: Vec<Precondition>,
    /// The slots that the call empties.
    pub releases: Vec<SlotRule>,
    /// How many elements were filled, stand behind the returned pointer, or can be indexed.
    pub count: Option<Code>,
    /// Whether the outputs mean anything. They replace the result, and are nil if not.
    pub valid: Option<Code>,
    pub before: Vec<Code>,
    pub after: Vec<Code>,
    /// An expression in the call's place.
    pub call: Option<Code>,
    /// A function to call in its place, with the receiver and the same arguments.
    pub through: Option<Code>,
    /// Wins against overloads that Lua cannot tell from it.
    pub is_preferred: bool,
    /// The class that collects the library's reason for a failure.
    pub log: Option<Code>,
    /// The name of a method that gives its results to a `for` loop.
    pub iterator: Option<String>,
    /// Its narrow integers take the nearest to a fraction.
    pub rounds: bool,
    /// May leave the VM.
    pub waits: bool,
    /// May run callbacks that its arguments do not hold.
    pub runs_callbacks: bool,
    /// Safe on an object that another call is using.
    pub allows_busy: bool,
    /// Its callbacks may change its arguments.
    pub allows_changes: bool,
    /// The parameters whose objects the call destroys. `*` stands for all that its first argument owns.
    pub destroys: Vec<String>,
    /// Whether it ends references into memory that its object manages.
    pub invalidates: Option<bool>,
    /// No Lua implementation may override it.
    pub is_sealed: bool,
    /// What a Lua implementation calls, in place of the base's function, if the script does not override it.
    pub fallback: Option<Code>,
    /// A Lua implementation reaches it through its class's `policy`, and the method has this Lua signature.
    pub by_policy: Option<String>,
    /// Whether a script could reach undefined behaviour without the rule.
    pub guards: bool,
    /// Whether the rule says why a changed function needs none of the guards that no longer reach it.
    pub(super) is_unguarded: bool,
    pub(super) has_code: bool,
}

#[derive(Clone, Debug, Default)]
pub struct ParameterRule {
    /// Whether the rule speaks of the parameter at all.
    pub is_named: bool,
    pub keeping: Option<Keeping>,
    pub is_nullable: bool,
    /// The call only writes it, and Lua gets it as a result.
    pub is_out: bool,
    /// The call reads and writes it, so Lua gives it and gets it back.
    pub is_inout: bool,
    /// For a pointer to read, the parameter that is its size.
    pub size: Option<String>,
    /// For a pointer to read, its least number of elements.
    pub least: Option<Code>,
    /// For a pointer to write, how many elements it has room for.
    pub capacity: Option<Code>,
    /// What is passed in its place.
    pub passes: Option<Code>,
    pub codec: Option<CallbackRule>,
    /// It has gained a default, but the rule's C++ was written for a value that is always given.
    pub is_mandatory: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Keeping {
    Borrowed,
    /// Kept after the call, in place of the slot's last content. A lent one is read by another thread.
    Kept {
        slot: SlotRule,
        lends: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum SlotRule {
    All,
    Named(String),
    /// One slot for each value of this parameter.
    PerValueOf(String),
}

fn code(text: Option<&String>) -> Option<Code> {
    text.cloned().map(Code)
}

impl Rule {
    pub(super) fn new(keys: Keys, target: Target) -> Rule {
        let specific = match target {
            Target::Namespace => Specific::Namespace { is_inline: keys.inline == Some(true) },
            Target::Enum => Specific::Enum { offset: keys.offset.unwrap_or(0), is_flags: keys.flags == Some(true) },
            Target::Variable => Specific::Variable(keys.preconditions()),
            Target::Class => Specific::Class(ClassRule {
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
            _ => Specific::None,
        };
        let conversion = keys.codec.map(Conversion::Codec).or(keys.via.map(Conversion::Via));
        Rule { exclude: keys.exclude, name: keys.r#as.into_iter().next(), conversion, specific }
    }

    pub fn class(&self) -> ClassRule {
        if let Specific::Class(rule) = &self.specific { rule.clone() } else { ClassRule::default() }
    }

    pub fn preconditions(&self) -> &[Precondition] {
        if let Specific::Variable(preconditions) = &self.specific { preconditions } else { &[] }
    }
}

impl FunctionRule {
    pub(super) fn new(keys: &Keys, function: &Function) -> FunctionRule {
        let statements = |texts: &[String]| distinct(texts.iter().cloned().map(Code));
        FunctionRule {
            exclude: keys.exclude.clone(),
            misfit: keys.misfit.clone(),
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
            log: code(keys.explained_by.as_ref()),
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

    /// Whether the rule makes the call itself, so that C++ need not be able to.
    pub fn replaces_call(&self) -> bool {
        self.through.is_some() || self.call.is_some()
    }

    /// The position of the pointer whose size is the parameter `name`.
    pub fn buffer_sized_by(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.size.as_deref() == Some(name))
    }
}

impl ParameterRule {
    fn new(keys: &Keys, Parameter { name, default, .. }: &Parameter) -> ParameterRule {
        let lends = keys.lends.contains_key(name);
        let slot = keys.retains.get(name).or(keys.lends.get(name));
        let kept = slot.map(|slot| Keeping::Kept { slot: SlotRule::new(slot), lends });
        ParameterRule {
            is_named: keys.parameters().any(|named| named == name),
            keeping: if keys.borrows.contains(name) || keys.destroys.contains(name) {
                Some(Keeping::Borrowed)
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
        matches!(self.keeping, Some(Keeping::Kept { .. }))
    }

    pub fn is_borrowed(&self) -> bool {
        self.keeping == Some(Keeping::Borrowed)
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
