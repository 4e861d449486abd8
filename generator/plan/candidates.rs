//! Lists the functions and fields to bind, and resolves the rule of each. Later passes never match a selector.

use std::borrow::Cow;

use super::Home;
use super::catalog::{Catalog, Placed};
use super::definitions::Definitions;
use super::implementations::declare;
use super::inheritance::{exposed_methods, finds, lineage};
use super::operators::operator_owners;
use crate::api::{Access, Decl, DeclKind, Function, Parameter, Role, Substitution, Type};
use crate::model::Code;
use crate::rules::{Findings, FunctionRule, Resolver, Rule};

/// A function to bind, with its rule and its destination.
pub struct Candidate<'a> {
    pub decl: Cow<'a, Decl>,
    pub rule: FunctionRule,
    pub home: Home,
    /// Warnings about lost guards, which are shown only if the function is bound.
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct Members<'a> {
    /// The class's data members, then the inherited ones that are not hidden. The flag is true for the class's own.
    pub fields: Vec<(&'a Decl, Rule, bool)>,
    pub functions: Vec<Candidate<'a>>,
    /// The implicitly declared default and copy constructors. The class's traits decide later whether they are usable.
    pub implicit: Vec<Candidate<'a>>,
    pub usings: Vec<(&'a Decl, Rule)>,
}

/// A class that scripts may implement.
pub struct Interface<'a> {
    pub class: usize,
    pub subclass: usize,
    pub policy: Option<Code>,
    pub virtuals: Vec<Virtual>,
    /// The protected methods that the subclass makes public.
    pub exposed: Vec<Candidate<'a>>,
    pub constructors: Vec<Candidate<'a>>,
}

/// The final overrider of one of an interface's virtual functions.
pub struct Virtual {
    pub decl: Decl,
    pub rule: FunctionRule,
    /// Whether the generated subclass can call this implementation.
    pub is_callable: bool,
}

pub enum NonMember<'a> {
    Function(Box<Candidate<'a>>),
    /// A free operator of an imported class. It cannot be bound, because the other module defines the metatable.
    Foreign(&'a Decl),
    Other(&'a Placed<'a>),
}

pub struct Candidates<'a> {
    /// Indexed like `Catalog::classes`.
    pub members: Vec<Members<'a>>,
    pub interfaces: Vec<Interface<'a>>,
    /// Free functions, variables, anonymous enums, aliases and class templates.
    pub non_members: Vec<NonMember<'a>>,
}

struct Lister<'a, 'b, 'rules> {
    catalog: &'a Catalog<'a>,
    definitions: &'b Definitions<'b>,
    resolver: &'b mut Resolver<'rules>,
}

pub fn list<'a>(catalog: &'a Catalog, definitions: &Definitions, resolver: &mut Resolver) -> Candidates<'a> {
    let mut lister = Lister { catalog, definitions, resolver };
    let subclasses = catalog.classes.iter().enumerate().filter_map(|(index, class)| Some((class.interface?, index)));
    let placed = catalog.non_members.iter().chain(&catalog.aliases).chain(&catalog.templates);
    Candidates {
        members: (0..catalog.classes.len()).map(|class| lister.members(class)).collect(),
        interfaces: subclasses.map(|(class, subclass)| lister.interface(class, subclass)).collect(),
        non_members: placed
            .filter(|placed| !placed.root.imported)
            .flat_map(|placed| lister.non_members(placed))
            .collect(),
    }
}

impl<'a> Candidates<'a> {
    pub fn functions(&mut self) -> impl Iterator<Item = &mut Candidate<'a>> {
        let members = self.members.iter_mut().flat_map(|it| it.functions.iter_mut().chain(&mut it.implicit));
        let inherited = self.interfaces.iter_mut().flat_map(|it| it.exposed.iter_mut().chain(&mut it.constructors));
        let non_members = self
            .non_members
            .iter_mut()
            .filter_map(|it| if let NonMember::Function(it) = it { Some(&mut **it) } else { None });
        members.chain(inherited).chain(non_members)
    }

    /// Marks as skipped the functions that a stale rule was meant to guard. This must wait until every rule has been
    /// resolved, because only then is it known which rules are stale.
    pub fn review(&mut self, catalog: &Catalog, findings: &Findings) {
        let is_declared = |it: &&mut Candidate| it.decl.line != 0;
        for Candidate { decl, rule, home, warnings } in self.functions().filter(is_declared) {
            let bases = if let Home::Class(class) = home { &catalog.classes[*class].bases[..] } else { &[] };
            let bases: Vec<_> = bases.iter().map(|&base| catalog.classes[base].decl.qualified_name.as_str()).collect();
            warnings.extend(decl.function().into_iter().flat_map(|it| findings.review(decl, it, &bases, rule)));
        }
    }
}

impl<'a> Lister<'a, '_, '_> {
    fn candidate(&mut self, decl: Cow<'a, Decl>, home: Home) -> Option<Candidate<'a>> {
        let (catalog, function) = (self.catalog, decl.function()?);
        let bases = match home {
            Home::Class(class) if function.is_virtual => &catalog.classes[class].bases[..],
            _ => &[],
        };
        let overridden = |base: &usize| {
            let base = &catalog.classes[*base];
            let virtuals = base.members_named(&decl.name).filter_map(Decl::function).filter(|it| it.is_virtual);
            let nearest = virtuals.max_by_key(|it| it.has_parameters_of(function))?;
            let declared = if nearest.has_parameters_of(function) { nearest } else { function };
            Some((format!("{}::{}", base.decl.qualified_name, decl.name), declared))
        };
        let rule =
            self.resolver.function_rule(&decl, function, &Vec::from_iter(bases.iter().rev().filter_map(overridden)));
        Some(Candidate { decl, rule, home, warnings: Vec::new() })
    }

    fn members(&mut self, index: usize) -> Members<'a> {
        let class = &self.catalog.classes[index];
        let public = |class: usize| self.catalog.classes[class].decl.children().iter().filter(|it| it.is_public());
        let mut members = Members::default();
        for &declarer in std::iter::once(&index).chain(&class.bases) {
            for member in public(declarer).filter(|member| member.field().is_some()) {
                if declarer == index || finds(&class.decl, member, self.definitions) {
                    members.fields.push((member, self.resolver.rule(member), declarer == index));
                }
            }
        }
        for member in class.decl.children().iter().filter(|member| member.is_public()) {
            match &member.kind {
                // Of an imported class, only the constructors matter, for its implicit conversions.
                DeclKind::Function(function) if class.imported && function.role != Role::Constructor => {}
                // Friend operators are already in the catalog's non-members, except those of template instances.
                DeclKind::Function(function) if function.role != Role::Free || class.instance.is_some() => {
                    members.functions.extend(
                        self.candidate(Cow::Borrowed(member), Home::Class(index)).into_iter().flat_map(instances),
                    );
                }
                DeclKind::Using if !class.imported => members.usings.push((member, self.resolver.rule(member))),
                _ => {}
            }
        }
        members.implicit = if class.imported { Vec::new() } else { self.implicit_constructors(index) };
        members
    }

    /// The implicit default and copy constructors. They have line 0, since no header declares them.
    fn implicit_constructors(&mut self, index: usize) -> Vec<Candidate<'a>> {
        let class = &self.catalog.classes[index].decl;
        let declared = || class.children().iter().filter_map(Decl::function);
        let ty = Type::Reference(Type::named(&class.qualified_name).with_const().into());
        let other = Parameter { name: "other".into(), ty, ..Parameter::default() };
        let default = (!declared().any(Function::is_constructor)).then(|| (Role::Constructor, Vec::new()));
        let copy =
            (!declared().any(|it| it.role == Role::CopyConstructor)).then(|| (Role::CopyConstructor, vec![other]));
        let candidate = |(role, parameters)| {
            let kind = DeclKind::Function(Function { role, parameters, ..Function::default() });
            let decl = Decl { line: 0, ..declare(class, &class.qualified_name, &class.name, "", kind) };
            let mut rule = FunctionRule::default();
            rule.exclude = self.resolver.excludes_implicit(&decl);
            Candidate { decl: Cow::Owned(decl), rule, home: Home::Class(index), warnings: Vec::new() }
        };
        default.into_iter().chain(copy).map(candidate).collect()
    }

    fn non_members(&mut self, placed: &'a Placed<'a>) -> Vec<NonMember<'a>> {
        let (catalog, decl) = (self.catalog, placed.decl);
        let Some(function) = decl.function() else { return vec![NonMember::Other(placed)] };
        let owners = if decl.is_operator() { operator_owners(catalog, decl) } else { Vec::new() };
        if owners.is_empty() {
            let receiver = function.parameters.first().filter(|first| placed.root.extends && first.name == "self");
            let home = receiver.and_then(|it| catalog.class_of(&it.ty)).map_or(Home::Table(placed.table), Home::Class);
            return self
                .candidate(Cow::Borrowed(decl), home)
                .into_iter()
                .flat_map(instances)
                .map(Box::new)
                .map(NonMember::Function)
                .collect();
        }
        let as_member = |(class, member): (usize, Decl)| match catalog.classes[class].imported {
            true => Some(NonMember::Foreign(decl)),
            false => self.candidate(Cow::Owned(member), Home::Class(class)).map(Box::new).map(NonMember::Function),
        };
        owners.into_iter().filter_map(as_member).collect()
    }

    fn interface(&mut self, class: usize, subclass: usize) -> Interface<'a> {
        let decl = &self.catalog.classes[class].decl;
        let lineage = lineage(decl, self.definitions);
        let is_virtual = |function: &&Function| function.is_virtual && function.role == Role::Method;
        let declared: Vec<_> = lineage
            .iter()
            .flat_map(|ancestor| ancestor.decl.children().iter().map(|member| (member, ancestor.is_accessible)))
            .filter_map(|(member, is_accessible)| Some((member, member.function().filter(is_virtual)?, is_accessible)))
            .collect();
        let mut virtuals = Vec::new();
        for (position, &(member, function, is_accessible)) in declared.iter().enumerate() {
            let is_same = |(other, declared, _): &&(&Decl, &Function, bool)| {
                other.name == member.name
                    && declared.is_const == function.is_const
                    && declared.has_parameters_of(function)
            };
            if !declared[..position].iter().any(|nearer| is_same(&nearer)) {
                let further = declared[position + 1..].iter().rev().filter(is_same);
                let overridden: Vec<_> = further.map(|(decl, it, _)| (decl.qualified_name.clone(), *it)).collect();
                let rule = self.resolver.function_rule(member, function, &overridden);
                let is_callable = is_accessible && member.access != Access::Private && !function.is_deleted;
                virtuals.push(Virtual { decl: member.clone(), rule, is_callable });
            }
        }
        let policy = lineage.iter().find_map(|ancestor| self.resolver.rule(&ancestor.decl).class().policy);
        let exposed = exposed_methods(&lineage).into_iter();
        let exposed = exposed.filter_map(|it| self.candidate(Cow::Owned(it), Home::Class(subclass))).collect();
        let constructors = decl.children().iter().filter(|it| it.function().is_some_and(Function::is_constructor));
        let constructors =
            constructors.filter_map(|it| self.candidate(Cow::Borrowed(it), Home::Class(class))).collect();
        Interface { class, subclass, policy, virtuals, exposed, constructors }
    }
}

/// Expands a function template into the instances that its rule `instances` names. Other candidates are unchanged.
fn instances(template: Candidate) -> Vec<Candidate> {
    let Candidate { decl, rule, home, .. } = &template;
    let instance = |(name, types): &(String, Vec<Type>)| {
        // If the function's parameter at this position is a dependent template instance, deduce from it. Otherwise the
        // type is the argument for the next template parameter.
        let mut arguments = Substitution::new();
        for (position, ty) in types.iter().enumerate() {
            let parameter = decl.function()?.parameters.get(position).map(|parameter| parameter.ty.value().plain());
            match parameter.filter(|it| matches!(it, Type::Named { .. }) && !it.is_spellable()) {
                Some(pattern) => pattern.deduce(ty, &decl.template, &mut arguments).then_some(())?,
                None => drop(
                    arguments.insert(decl.template.iter().find(|it| !arguments.contains_key(*it))?.clone(), ty.clone()),
                ),
            }
        }
        let given = decl.template.iter().map(|parameter| arguments.get(parameter).map(Type::to_string));
        let list = format!("<{}>", given.collect::<Option<Vec<_>>>()?.join(", "));
        // Operators and constructors take no explicit template arguments, so C++ must deduce them.
        let list = if decl.is_operator() || decl.function()?.is_constructor() { "" } else { &list };
        let instance =
            Decl { name: decl.name.clone() + list, ..decl.instantiate(decl.qualified_name.clone() + list, &arguments) };
        let mut rule = rule.clone();
        rule.names = vec![name.clone()];
        Some(Candidate { decl: Cow::Owned(instance), rule, home: *home, warnings: Vec::new() })
    };
    let all: Vec<_> = rule.instances.iter().filter_map(instance).collect();
    if all.is_empty() { vec![template] } else { all }
}
