//! Walks the bound namespaces, collects their declarations, and assigns a Lua path to each type and table.

use std::collections::HashMap;

use anyhow::Result;

use super::definitions::Definitions;
use super::inheritance::{all_bases, direct_bases, inherited_members};
use super::{Home, SkipReason, doc_of, implementations, suggestions};
use crate::api::{self, Api, Decl, DeclKind, Role, Type, without_global_scope};
use crate::model::{Code, CoverageEntry, Doc, Enum, Enumerator, Status};
use crate::rules::{ClassRule, Conversion, KindRule, Resolver, Root, Rule, Rules, find_codecs};

/// A declaration, and the Lua table that it belongs in.
#[derive(Clone)]
pub struct Placed<'a> {
    pub decl: &'a Decl,
    /// Empty for a function, whose rule is resolved later because a free operator is matched as a member of its class.
    pub rule: Rule,
    pub root: &'a Root,
    /// An index into `Catalog::tables`.
    pub table: usize,
}

pub struct Table {
    pub path: String,
    pub doc: Doc,
    is_class: bool,
}

pub struct Class {
    /// The class, plus the members that it inherits from unbound bases. A template instance has its arguments
    /// substituted.
    pub decl: Decl,
    pub path: String,
    pub rule: ClassRule,
    pub imported: bool,
    /// `Some` if the class is a template instance.
    pub instance: Option<Type>,
    /// For a generated subclass, the index of the interface that it implements.
    pub interface: Option<usize>,
    pub direct_bases: Vec<usize>,
    /// The bound public bases, direct and indirect, nearest first.
    pub bases: Vec<usize>,
    /// Indices into the class's members, sorted by name for `members_named`.
    sorted_members: Vec<usize>,
}

#[derive(Default)]
pub struct Catalog<'a> {
    pub tables: Vec<Table>,
    pub classes: Vec<Class>,
    pub enums: Vec<Enum>,
    pub aliases: Vec<Placed<'a>>,
    pub templates: Vec<Placed<'a>>,
    /// Free functions, variables, static data members and anonymous enums.
    pub non_members: Vec<Placed<'a>>,
    pub coverage: Vec<CoverageEntry>,
    /// For each member of a namespace with the rule `inline`: its Lua path with the namespace, and its path without.
    pub inlined: Vec<(String, String)>,
    namespaces: Vec<&'a str>,
    class_by_key: HashMap<String, usize>,
    enum_by_key: HashMap<String, usize>,
    /// Types that have a codec or a `via` rule, by `Type::key` or by the name of an alias or a template.
    conversions: HashMap<String, Conversion>,
    /// The Lua paths that types and namespaces have taken, each with its index into `tables` if it has a table.
    paths: HashMap<String, Option<usize>>,
}

struct Walk<'a, 'b, 'rules> {
    catalog: Catalog<'a>,
    resolver: &'b mut Resolver<'rules>,
    definitions: &'b Definitions<'b>,
    /// The interfaces that still need a subclass, each with the table of its namespace.
    interfaces: Vec<(usize, usize)>,
}

pub fn build<'a>(
    api: &'a Api,
    rules: &'a Rules,
    definitions: &Definitions,
    resolver: &mut Resolver,
) -> Result<Catalog<'a>> {
    let catalog = Catalog { conversions: find_codecs(api, resolver)?.into_iter().collect(), ..Catalog::default() };
    let mut walk = Walk { catalog, resolver, definitions, interfaces: Vec::new() };
    for root in &rules.roots {
        walk.catalog.namespaces.push(&root.namespace);
        let table = walk.catalog.table(&root.table, None);
        walk.visit_namespace(members_of(&api.declarations, &root.namespace), root, table);
        walk.add_subclasses();
    }
    // A template instance is named after its first alias. Aliases in the rules' `extensions` namespace take priority.
    let mut aliases = walk.catalog.aliases.clone();
    aliases.sort_by_key(|alias| !alias.root.extends);
    let mut by_identity = HashMap::new();
    for alias in &aliases {
        let DeclKind::Alias(target) = &alias.decl.kind else { continue };
        let identity = api.identities.get(&alias.decl.qualified_name);
        match by_identity.get(&identity) {
            Some(&class) => drop(walk.catalog.class_by_key.insert(target.key(), class)),
            None => by_identity.extend(walk.add_instance(alias, target).map(|class| (identity, class))),
        }
    }
    walk.add_subclasses();

    let Walk { mut catalog, resolver, .. } = walk;
    for index in 0..catalog.classes.len() {
        let decl = &catalog.classes[index].decl;
        let inherited = inherited_members(decl, &catalog, definitions, resolver);
        catalog.classes[index].direct_bases = direct_bases(decl, &catalog, definitions);
        catalog.classes[index].complete(inherited);
    }
    for index in 0..catalog.classes.len() {
        catalog.classes[index].bases = all_bases(index, &catalog, definitions);
    }
    Ok(catalog)
}

impl Class {
    fn new(decl: Decl, path: String, rule: ClassRule, imported: bool) -> Class {
        let (instance, interface, direct_bases, bases, sorted_members) = Default::default();
        Class { decl, path, rule, imported, instance, interface, direct_bases, bases, sorted_members }
    }

    fn complete(&mut self, inherited: Vec<Decl>) {
        if let DeclKind::Class(api::Class { members, .. }) = &mut self.decl.kind {
            members.extend(inherited);
            self.sorted_members = (0..members.len()).collect();
            self.sorted_members.sort_by_key(|&position| &members[position].name);
        }
    }

    pub fn members_named<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s Decl> {
        let (members, sorted) = (self.decl.children(), &self.sorted_members);
        let first = sorted.partition_point(|&position| members[position].name.as_str() < name);
        sorted[first..].iter().map(|&position| &members[position]).take_while(move |member| member.name == name)
    }
}

impl Catalog<'_> {
    pub fn path_of(&self, Placed { decl, rule, table, .. }: &Placed) -> String {
        let name = rule.name.as_ref().unwrap_or(&decl.name);
        if name.contains('.') { name.clone() } else { format!("{}.{name}", self.tables[*table].path) }
    }

    /// The Lua path for `name` in `table`. Fails if a type or a namespace has that path, which can happen when two
    /// namespaces share a table.
    pub fn free_path(&self, table: usize, name: &str, decl: &Decl) -> Result<String, SkipReason> {
        let path = format!("{}.{name}", self.tables[table].path);
        if self.paths.contains_key(&path) { Err(taken(&path, decl)) } else { Ok(path) }
    }

    pub fn home_at(&self, path: &str) -> Result<Home, SkipReason> {
        let class = self.classes.iter().position(|class| class.path == path).map(Home::Class);
        let table = || self.tables.iter().position(|table| table.path == path).map(Home::Table);
        class.or_else(table).ok_or_else(|| format!("a rule puts it in {path}, which does not exist"))
    }

    /// The rules of a class and of its bases, nearest first.
    pub fn rules_of(&self, class: usize) -> impl Iterator<Item = &ClassRule> {
        std::iter::once(class).chain(self.classes[class].bases.iter().copied()).map(|class| &self.classes[class].rule)
    }

    /// The expression from the rule `size` of the class or its nearest base that has one.
    pub fn native_size(&self, class: usize) -> Option<&Code> {
        self.rules_of(class).find_map(|rule| rule.size.as_ref())
    }

    /// Whether `namespace`, or one around it, is bound whole or has marked declarations.
    pub fn binds_namespace(&self, namespace: &str) -> bool {
        let namespace = without_global_scope(namespace);
        let is_inside =
            |root: &&str| namespace.strip_prefix(root).is_some_and(|it| it.is_empty() || it.starts_with("::"));
        self.namespaces.iter().any(is_inside)
    }

    /// Every type that occurs in a member of a class, or in a free function or variable.
    pub fn used_types(&self) -> impl Iterator<Item = &Type> {
        let members = self.classes.iter().flat_map(|class| class.decl.children());
        members.chain(self.non_members.iter().map(|placed| placed.decl)).flat_map(Decl::types).flat_map(Type::walk)
    }

    pub fn enum_of(&self, ty: &Type) -> Option<&Enum> {
        self.enum_by_key.get(&ty.key()).map(|&index| &self.enums[index])
    }

    pub fn class_of(&self, ty: &Type) -> Option<usize> {
        matches!(ty.value().plain(), Type::Named { .. }).then(|| self.class_by_key.get(&ty.key()).copied())?
    }

    /// The codec or the `via` class of `ty`, looked up by its aliases, its key and its template.
    pub fn conversion_of(&self, ty: &Type) -> Option<&Conversion> {
        let by_alias = ty.value().alias_names().into_iter().find_map(|name| self.conversions.get(name));
        let by_template = || match ty.value().plain() {
            Type::Named { name, .. } => self.conversions.get(name),
            _ => None,
        };
        by_alias.or_else(|| self.conversions.get(&ty.key())).or_else(by_template)
    }

    fn table(&mut self, path: &str, decl: Option<&Decl>) -> usize {
        *self.paths.entry(path.to_owned()).or_default().get_or_insert_with(|| {
            let is_class = decl.is_some_and(|decl| !decl.is_namespace());
            self.tables.push(Table { path: path.to_owned(), doc: decl.map(doc_of).unwrap_or_default(), is_class });
            self.tables.len() - 1
        })
    }

    /// Reserves `path` for a type or a namespace. Returns false if the path is taken. Only namespaces can share a path.
    fn claim(&mut self, path: &str, decl: &Decl) -> bool {
        let Some(table) = self.paths.get(path) else { return self.paths.insert(path.to_owned(), None).is_none() };
        decl.is_namespace() && table.is_some_and(|table| !self.tables[table].is_class)
    }
}

impl<'a> Walk<'a, '_, '_> {
    fn visit_namespace(&mut self, members: impl IntoIterator<Item = &'a Decl>, root: &'a Root, table: usize) {
        let is_picked = |decl: &&Decl| root.picks.as_ref().is_none_or(|picks| picks.contains(&decl.signature()));
        members.into_iter().filter(is_picked).for_each(|decl| self.visit(decl, root, table, table));
    }

    /// Adds `decl` and its members to the catalog. `table` is the enclosing table, and `namespace` that of the nearest
    /// enclosing namespace.
    fn visit(&mut self, decl: &'a Decl, root: &'a Root, table: usize, namespace: usize) {
        if !decl.is_public() || decl.field().is_some() || matches!(decl.kind, DeclKind::Using) {
            return;
        }
        if let Some(function) = decl.function() {
            let placed = Placed { decl, rule: Rule::default(), root, table };
            return self.catalog.non_members.extend((function.role == Role::Free).then_some(placed));
        }
        let placed = Placed { decl, rule: self.resolver.rule(decl), root, table };
        if let Some(reason) = &placed.rule.exclude {
            return self.exclude(decl, root, reason);
        }
        let conversion = placed.rule.conversion.as_ref().or(self.catalog.conversions.get(&decl.qualified_name));
        if let Some(conversion) = conversion.cloned() {
            let (Conversion::Codec(form) | Conversion::Via(form)) = &conversion;
            self.exclude(decl, root, &format!("Lua has {} as {form}", decl.signature()));
            self.catalog.conversions.insert(decl.qualified_name.clone(), conversion);
            return;
        }
        let path = self.catalog.path_of(&placed);
        let has_table = match placed.rule.by_kind {
            KindRule::Namespace { is_inline } => !is_inline,
            KindRule::Class(_) | KindRule::Enum { .. } => !decl.name.is_empty() && !decl.qualified_name.ends_with('>'),
            _ => false,
        };
        if has_table && !self.definitions.entities(&decl.qualified_name).is_empty() {
            return self.cover(
                decl,
                root,
                Err("a function or variable of the same name hides it; rename one".into()).into(),
            );
        }
        if has_table && !self.catalog.claim(&path, decl) {
            return self.cover(decl, root, Err(taken(&path, decl)).into());
        }
        match (&decl.kind, &placed.rule.by_kind) {
            (DeclKind::Namespace(children), _) => {
                let inner = if has_table { self.catalog.table(&path, Some(decl)) } else { table };
                let outer = &self.catalog.tables[table].path;
                let paths = |child: &Decl| (format!("{path}.{}", child.name), format!("{outer}.{}", child.name));
                self.catalog.inlined.extend(children.iter().filter(|_| !has_table && !root.imported).map(paths));
                self.visit_namespace(children, root, inner);
            }
            (_, KindRule::Class(rule)) if has_table => {
                let inner = self.catalog.table(&path, Some(decl));
                self.add_class(Class::new(decl.clone(), path, rule.clone(), root.imported), namespace);
                decl.children().iter().for_each(|member| self.visit(member, root, inner, namespace));
            }
            (_, KindRule::Class(_)) => {}
            (DeclKind::Class(_), _) => self.catalog.templates.push(placed),
            (_, &KindRule::Enum { offset, is_flags }) if has_table => {
                self.cover(decl, root, Status::Bound { lua: path.clone() });
                self.catalog.enum_by_key.insert(decl.qualified_name.clone(), self.catalog.enums.len());
                let (ty, enumerators) = (Type::named(&decl.qualified_name), enumerators_of(decl, offset));
                let unit = (!root.imported).then_some(0);
                let is_scoped = matches!(&decl.kind, DeclKind::Enum(it) if it.is_scoped);
                self.catalog.enums.push(Enum {
                    ty,
                    path,
                    doc: doc_of(decl),
                    unit,
                    enumerators,
                    offset,
                    is_flags,
                    is_scoped,
                });
            }
            (DeclKind::Alias(_), _) => self.catalog.aliases.push(placed),
            _ => self.catalog.non_members.push(placed),
        }
    }

    fn add_class(&mut self, class: Class, namespace: usize) {
        let index = self.catalog.classes.len();
        self.interfaces.extend((class.rule.is_interface && !class.imported).then_some((index, namespace)));
        self.catalog.class_by_key.insert(class.decl.qualified_name.clone(), index);
        self.catalog.classes.push(class);
    }

    /// Binds `target` under the name of `alias` if it is a new template instance, and returns its class index.
    fn add_instance(&mut self, alias: &Placed, target: &Type) -> Option<usize> {
        let is_instance = matches!(target.plain(), Type::Named { arguments, .. } if !arguments.is_empty());
        if !is_instance || self.catalog.class_of(target).is_some() || self.catalog.conversion_of(target).is_some() {
            return None;
        }
        let decl = self.definitions.class(target).filter(|_| target.canonical().is_spellable())?;
        let rule = self.resolver.rule(&decl);
        if rule.exclude.is_none() {
            let path = self.catalog.path_of(&Placed {
                rule: Rule { name: rule.name.clone().or(alias.rule.name.clone()), ..rule.clone() },
                ..*alias
            });
            let class = Class::new(decl.into_owned(), path, rule.class(), alias.root.imported);
            self.add_class(Class { instance: Some(target.plain().clone()), ..class }, alias.table);
        }
        self.catalog.class_of(target)
    }

    fn add_subclasses(&mut self) {
        for (interface, table) in std::mem::take(&mut self.interfaces) {
            let Class { decl, path, .. } = &self.catalog.classes[interface];
            let name = format!("Lua{}", path.rsplit('.').next().unwrap_or_default());
            let subclass =
                implementations::subclass_of(decl, self.definitions.namespace_of(&decl.qualified_name), &name);
            let rule = self.resolver.rule(&subclass);
            let path = format!("{}.{}", self.catalog.tables[table].path, rule.name.as_ref().unwrap_or(&name));
            let exists = self.definitions.class(&Type::named(&subclass.qualified_name)).is_some();
            if exists || !self.catalog.claim(&path, &subclass) {
                let reason = format!("{} already exists", if exists { &subclass.qualified_name } else { &path });
                self.catalog.coverage.push(implementations::refusal(&self.catalog.classes[interface].decl, reason));
            } else {
                let class = Class::new(subclass, path, ClassRule { is_interface: false, ..rule.class() }, false);
                self.add_class(Class { interface: Some(interface), ..class }, table);
            }
        }
    }

    fn cover(&mut self, decl: &Decl, root: &Root, status: Status) {
        self.catalog.coverage.extend((!root.imported).then(|| coverage_entry(decl, status)));
    }

    fn exclude(&mut self, decl: &Decl, root: &Root, reason: &str) {
        if !decl.is_namespace() {
            self.cover(decl, root, Status::Excluded { reason: reason.to_owned() });
        }
        decl.children().iter().filter(|child| child.is_public()).for_each(|child| self.exclude(child, root, reason));
    }
}

pub fn enumerators_of(decl: &Decl, offset: i64) -> Vec<Enumerator> {
    let DeclKind::Enum(declared) = &decl.kind else { return Vec::new() };
    let convert = |api::Enumerator { name, value, doc, .. }: &api::Enumerator| Enumerator {
        name: name.clone(),
        value: value.wrapping_add(offset),
        home: None,
        doc: Doc { comment: doc.clone(), deprecated: None },
    };
    declared.enumerators.iter().map(convert).collect()
}

fn taken(path: &str, decl: &Decl) -> SkipReason {
    suggestions::with_rule(&format!("something else is named {path}"), decl, "as: NAME")
}

pub fn coverage_entry(decl: &Decl, status: Status) -> CoverageEntry {
    let status = match status {
        Status::Skipped { reason } => Status::Skipped { reason: without_global_scope(&reason).into_owned() },
        other => other,
    };
    CoverageEntry {
        declaration: decl.signature(),
        selector: without_global_scope(&suggestions::selector(decl)).into_owned(),
        file: decl.file.clone(),
        line: decl.line,
        is_template: !decl.template.is_empty() || decl.is_member_of_instance(),
        status,
    }
}

/// The members of `namespace` from all the blocks that open it. The empty name is the global namespace.
fn members_of<'a>(declarations: &'a [Decl], namespace: &str) -> Vec<&'a Decl> {
    if namespace.is_empty() {
        return declarations.iter().collect();
    }
    let (outer, inner) = namespace.split_once("::").unwrap_or((namespace, ""));
    let openings = declarations.iter().filter(|decl| decl.name == outer && decl.is_namespace());
    openings.flat_map(|decl| members_of(decl.children(), inner)).collect()
}
