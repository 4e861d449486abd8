//! Finds what the bound namespaces declare, and gives each type and table its Lua name.

use std::collections::{BTreeMap, HashMap};

use super::Unbound;
use super::definitions::Definitions;
use crate::api::{Api, Decl, DeclKind, Role, Type, unrooted};
use crate::model::{Covered, Status};
use crate::rules::{Root, Rule, Rules};

/// Marks a declaration that the planner has added, which belongs wherever it stands.
pub const GENERATED: &str = "generated";

/// A declaration, and the Lua table that it belongs in.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub decl: &'a Decl,
    pub root: &'a Root,
    /// Index into `Catalog::tables`.
    pub table: usize,
}

pub struct Table<'a> {
    pub path: String,
    pub decl: Option<&'a Decl>,
}

pub struct NamedType {
    /// For a template instance, with its arguments filled in.
    pub decl: Decl,
    pub path: String,
    pub rule: Rule,
    pub imported: bool,
}

#[derive(Default)]
pub struct Catalog<'a> {
    pub tables: Vec<Table<'a>>,
    pub classes: Vec<NamedType>,
    pub enums: Vec<NamedType>,
    pub class_by_key: HashMap<String, usize>,
    /// The classes that are template instances, with their types.
    pub instances: BTreeMap<usize, Type>,
    pub enum_by_key: HashMap<String, usize>,
    /// The rules of types that have a codec or travel as another class, by key or alias name.
    pub converted: HashMap<String, Rule>,
    pub aliases: Vec<Placed<'a>>,
    pub templates: Vec<Placed<'a>>,
    /// Free functions, variables, static data members and anonymous enums.
    pub loose: Vec<Placed<'a>>,
    pub coverage: Vec<Covered>,
    /// The index into `tables` of each path that a type or a namespace has taken.
    paths: HashMap<String, Option<usize>>,
}

struct Walk<'a, 'b> {
    catalog: &'b mut Catalog<'a>,
    rules: &'a Rules,
    definitions: &'b Definitions<'b>,
    root: &'a Root,
}

impl<'a> Catalog<'a> {
    pub fn build(api: &'a Api, rules: &'a Rules, definitions: &Definitions) -> Catalog<'a> {
        let mut catalog = Catalog::default();
        let with_codec = |lua_type: &String| Rule { codec: Some(lua_type.clone()), ..Rule::default() };
        catalog.converted = rules.codecs.iter().map(|(cpp, lua_type)| (cpp.clone(), with_codec(lua_type))).collect();
        for root in &rules.roots {
            let table = catalog.table(&root.table, None);
            let mut walk = Walk { catalog: &mut catalog, rules, definitions, root };
            walk.visit_namespace(members_of(&api.declarations, &root.namespace), table);
        }
        // An instance takes the name of its first alias, and the rules' own aliases come first.
        let mut aliases = catalog.aliases.clone();
        aliases.sort_by_key(|alias| !alias.root.extends);
        for alias in aliases {
            catalog.add_instance(alias, rules, definitions);
        }
        catalog
    }

    pub fn path_of(&self, placed: Placed, name: &str) -> String {
        format!("{}.{name}", self.tables[placed.table].path)
    }

    /// Fails if a type or a namespace has the name, which two namespaces that share a table can bring about.
    pub fn check_free(&self, table: usize, name: &str) -> Result<(), Unbound> {
        let path = format!("{}.{name}", self.tables[table].path);
        if self.paths.contains_key(&path) { Err(taken(&path)) } else { Ok(()) }
    }

    pub fn class_of(&self, ty: &Type) -> Option<usize> {
        matches!(ty.value().plain(), Type::Named { .. }).then(|| self.class_by_key.get(&ty.key()).copied())?
    }

    /// The rule that gives `ty` a codec or a stand-in, under any of its names.
    pub fn conversion_of(&self, ty: &Type) -> Option<&Rule> {
        let by_alias = ty.value().alias_names().into_iter().find_map(|name| self.converted.get(name));
        let by_template = || match ty.value().plain() {
            Type::Named { name, .. } => self.converted.get(name),
            _ => None,
        };
        by_alias.or_else(|| self.converted.get(&ty.key())).or_else(by_template)
    }

    fn table(&mut self, path: &str, decl: Option<&'a Decl>) -> usize {
        *self.paths.entry(path.to_owned()).or_default().get_or_insert_with(|| {
            self.tables.push(Table { path: path.to_owned(), decl });
            self.tables.len() - 1
        })
    }

    /// Whether a type or a namespace can have `path`. Only namespaces can share one.
    fn claim(&mut self, path: &str, decl: &Decl) -> bool {
        let Some(table) = self.paths.get(path) else { return self.paths.insert(path.to_owned(), None).is_none() };
        decl.is_namespace() && table.is_some_and(|table| self.tables[table].decl.is_none_or(Decl::is_namespace))
    }

    fn add_class(&mut self, class: NamedType) {
        self.class_by_key.insert(class.decl.qualified_name.clone(), self.classes.len());
        self.classes.push(class);
    }

    fn add_instance(&mut self, alias: Placed, rules: &Rules, definitions: &Definitions) {
        let DeclKind::Alias(target) = &alias.decl.kind else { return };
        let is_instance = matches!(target.plain(), Type::Named { arguments, .. } if !arguments.is_empty());
        if !is_instance || self.class_of(target).is_some() || self.conversion_of(target).is_some() {
            return;
        }
        let Some(decl) = definitions.class(target).filter(|_| target.canonical().is_spellable()) else { return };
        let rule = rules.of(&decl.qualified_name, None);
        if rule.exclude.is_none() {
            let path = self.path_of(alias, &alias.decl.name);
            self.instances.insert(self.classes.len(), target.plain().clone());
            self.add_class(NamedType { decl: decl.into_owned(), path, rule, imported: alias.root.imported });
        }
    }
}

impl<'a> Walk<'a, '_> {
    fn visit_namespace(&mut self, members: impl IntoIterator<Item = &'a Decl>, table: usize) {
        let Root { picks, imported, .. } = self.root;
        let is_picked = |decl: &&Decl| {
            picks.as_ref().is_none_or(|picks| picks.contains(&decl.signature()))
                || (!imported && decl.marks == [GENERATED])
        };
        for decl in members.into_iter().filter(is_picked) {
            self.visit(decl, table);
        }
    }

    fn visit(&mut self, decl: &'a Decl, table: usize) {
        let placed = Placed { decl, root: self.root, table };
        if !decl.is_public() || decl.field().is_some() || matches!(decl.kind, DeclKind::Using) {
            return;
        }
        if let Some(function) = decl.function() {
            return self.catalog.loose.extend((function.role == Role::Free).then_some(placed));
        }
        let rule = self.rules.of(&decl.qualified_name, None);
        if let Some(reason) = &rule.exclude {
            return self.exclude(decl, reason);
        }
        let converted = Some(&rule).filter(|rule| rule.codec.is_some() || rule.via.is_some());
        if let Some(rule) = converted.or(self.catalog.converted.get(&decl.qualified_name)).cloned() {
            let form = rule.codec.as_deref().or(rule.via.as_deref()).unwrap_or_default();
            self.exclude(decl, &format!("Lua has {} as {form}", decl.signature()));
            self.catalog.converted.insert(decl.qualified_name.clone(), rule);
            return;
        }
        let name = rule.names.first().unwrap_or(&decl.name);
        let path = if name.contains('.') { name.clone() } else { self.catalog.path_of(placed, name) };
        let named = |path, rule| NamedType { decl: decl.clone(), path, rule, imported: self.root.imported };
        let is_instance = decl.qualified_name.ends_with('>');
        let has_table = match decl.kind {
            DeclKind::Namespace(_) => rule.inline != Some(true),
            DeclKind::Class(_) | DeclKind::Enum(_) => !decl.name.is_empty() && decl.template.is_empty() && !is_instance,
            _ => false,
        };
        if has_table && !self.definitions.entities(&decl.qualified_name).is_empty() {
            return self.skip(decl, "a function or variable of the same name hides it; rename one".into());
        }
        if has_table && !self.catalog.claim(&path, decl) {
            return self.skip(decl, taken(&path));
        }
        match &decl.kind {
            DeclKind::Namespace(children) => {
                let inner = if has_table { self.catalog.table(&path, Some(decl)) } else { table };
                self.visit_namespace(children, inner);
            }
            DeclKind::Class(_) if !decl.template.is_empty() => self.catalog.templates.push(placed),
            DeclKind::Class(_) if !has_table => {}
            DeclKind::Class(class) => {
                let inner = self.catalog.table(&path, Some(decl));
                self.catalog.add_class(named(path, rule));
                class.members.iter().for_each(|member| self.visit(member, inner));
            }
            DeclKind::Enum(_) if !decl.name.is_empty() => {
                self.catalog.enum_by_key.insert(decl.qualified_name.clone(), self.catalog.enums.len());
                self.catalog.enums.push(named(path, rule));
            }
            DeclKind::Alias(_) => self.catalog.aliases.push(placed),
            _ => self.catalog.loose.push(placed),
        }
    }

    fn skip(&mut self, decl: &Decl, reason: Unbound) {
        self.catalog.coverage.extend((!self.root.imported).then(|| covered(decl, Status::Skipped { reason })));
    }

    fn exclude(&mut self, decl: &Decl, reason: &str) {
        if self.root.imported || !decl.is_public() {
            return;
        }
        if !decl.is_namespace() {
            self.catalog.coverage.push(covered(decl, Status::Excluded { reason: reason.to_owned() }));
        }
        decl.children().iter().for_each(|child| self.exclude(child, reason));
    }
}

fn taken(path: &str) -> Unbound {
    format!("something else is named {path}; rename one")
}

pub fn covered(decl: &Decl, status: Status) -> Covered {
    let status = match status {
        Status::Skipped { reason } => Status::Skipped { reason: unrooted(&reason).into_owned() },
        other => other,
    };
    Covered { declaration: decl.signature(), file: decl.file.clone(), line: decl.line, status }
}

/// What every opening of `namespace` declares; the empty name is the global namespace.
fn members_of<'a>(declarations: &'a [Decl], namespace: &str) -> Vec<&'a Decl> {
    if namespace.is_empty() {
        return declarations.iter().collect();
    }
    let (outer, inner) = namespace.split_once("::").unwrap_or((namespace, ""));
    let openings = declarations.iter().filter(|decl| decl.name == outer && decl.is_namespace());
    openings.flat_map(|decl| members_of(decl.children(), inner)).collect()
}
