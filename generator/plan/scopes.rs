//! What stands in a table but is no member of an object: free functions, variables, enums and aliases.

use super::Planner;
use super::catalog::Placed;
use super::context::enumerators_of;
use super::shapes::Flow;
use crate::api::{DeclKind, Type, Variable};
use crate::model::{Alias, Field, Push, Shape, Status};

impl Planner<'_> {
    pub fn add_scopes(&mut self) {
        let catalog = &self.context.catalog;
        for named in catalog.enums.iter().filter(|named| !named.imported) {
            self.cover(&named.decl, Status::Bound { lua: named.path.clone() });
        }
        for &placed in catalog
            .loose
            .iter()
            .chain(&catalog.aliases)
            .chain(&catalog.templates)
            .filter(|placed| !placed.root.imported)
        {
            let status = match &placed.decl.kind {
                DeclKind::Function(_) => {
                    self.add_free_function(placed);
                    continue;
                }
                DeclKind::Variable(variable) => self.add_variable(placed, variable),
                DeclKind::Alias(target) => self.add_alias(placed, target),
                DeclKind::Class(_) => self.account_for_template(placed),
                _ => {
                    let scope = &mut self.module.scopes[placed.table];
                    scope.enumerators.extend(enumerators_of(placed.decl, 0));
                    Status::Bound { lua: scope.path.clone() }
                }
            };
            self.cover(placed.decl, status);
        }
    }

    fn add_variable(&mut self, placed: Placed, variable: &Variable) -> Status {
        let rule = self.context.rules.of(&placed.decl.qualified_name, None);
        let is_free = |field: Field| self.context.catalog.check_free(placed.table, &field.name).map(|()| field);
        let field = match self.context.field(placed.decl, variable, &rule, None).and_then(is_free) {
            Ok(field) => field,
            Err(reason) => return Status::Skipped { reason },
        };
        let lua = self.context.catalog.path_of(placed, &field.name);
        let scope = &mut self.module.scopes[placed.table];
        // A reference to an object stays live however often it is read.
        let is_object = variable.ty.pointee().is_none() && field.get.outputs[0].push == Push::Reference;
        let is_scalar = field.shape.is_scalar() || field.shape == Shape::Text;
        if variable.ty.is_const() && (is_object || is_scalar) { &mut scope.constants } else { &mut scope.variables }
            .push(field);
        Status::Bound { lua }
    }

    fn add_alias(&mut self, placed: Placed, target: &Type) -> Status {
        let context = self.context;
        if let Some(lua) = context.coded_alias(placed.decl) {
            return Status::Bound { lua };
        }
        let path = context.catalog.path_of(placed, &placed.decl.name);
        let class = context.catalog.class_of(target).map(|class| &self.module.classes[class].path);
        let Some(named) = class.or_else(|| Some(&context.enums[*context.catalog.enum_by_key.get(&target.key())?].path))
        else {
            return match context.shape(target, Flow::FromLua) {
                Ok(_) => Status::Excluded { reason: "it names a type whose values are Lua's own".into() },
                Err(reason) => Status::Skipped { reason },
            };
        };
        if *named != path {
            let alias = Alias { path: path.clone(), target: named.clone(), unit: 0 };
            self.module.aliases.push(alias);
        }
        Status::Bound { lua: path }
    }

    fn account_for_template(&self, placed: Placed) -> Status {
        let catalog = &self.context.catalog;
        let instances =
            catalog.instances.iter().filter(|(_, ty)| ty.arguments_of(&placed.decl.qualified_name).is_some());
        let paths: Vec<_> = instances.map(|(class, _)| catalog.classes[*class].path.as_str()).collect();
        if paths.is_empty() {
            return Status::Skipped { reason: "no alias names an instance of this template".into() };
        }
        Status::Bound { lua: paths.join(", ") }
    }
}
