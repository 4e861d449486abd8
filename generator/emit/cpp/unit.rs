//! Renders one generated source file: the bodies of its functions, and the tables that describe them.

use std::collections::HashSet;

use super::body::Body;
use super::spelling::{self, list};
use super::types::integer;
use super::{identifier, literal, literals, unit_symbol};
use crate::api::mentions;
use crate::emit::lua_types::{name_of, parameter_list};
use crate::emit::put;
use crate::model::{Class, Enumerator, FastPath, Field, Function, Maker, Metamethod, Module, Part, Role, Scope};

struct Writer<'a> {
    module: &'a Module,
    out: String,
    symbols: HashSet<String>,
    /// A type alias for the class that is being written, for use in `offsetof`.
    alias: String,
}

pub fn source(module: &Module, unit: usize, docstrings: &[String]) -> String {
    let subclasses = super::implementation::definitions(module, unit);
    let out = format!("{subclasses}\nnamespace lua_glue {{\nnamespace {{\n");
    let mut writer = Writer { module, out, symbols: HashSet::new(), alias: String::new() };
    let classes = module.classes.iter().filter(|class| class.unit == Some(unit));
    let classes = classes.map(|class| format!("&{}", writer.class(class))).collect();
    let mut scopes: Vec<_> =
        module.scopes.iter().filter(|scope| scope.unit == unit).map(|scope| writer.scope(scope)).collect();
    for bound in module.enums.iter().filter(|bound| bound.unit == Some(unit)) {
        scopes.push(format!(
            "{{.path = {}{}}}",
            literal(&bound.path),
            writer.enumerators(&bound.path, &bound.enumerators)
        ));
    }
    let aliases = module.aliases.iter().filter(|alias| alias.unit == unit);
    let aliases = aliases.map(|alias| format!("{{{}, {}}}", literal(&alias.path), literal(&alias.target))).collect();
    let types = module.classes.iter().map(|class| (class.unit, &class.ty));
    let types = types.chain(module.enums.iter().map(|bound| (bound.unit, &bound.ty)));
    let types = types.filter(|(home, _)| *home == Some(unit)).map(|(_, cpp)| format!("namedType<{cpp}>()")).collect();
    let lists = [
        writer.list("const lua_glue::detail::Class*", "unit_classes", classes),
        writer.list("lua_glue::Scope", "unit_scopes", scopes),
        writer.list("lua_glue::Alias", "unit_aliases", aliases),
        writer.list("const char*", "unit_docstrings", docstrings.iter().flat_map(|text| literals(text)).collect()),
        writer.list("lua_glue::NamedType", "unit_types", types),
    ];
    let symbol = unit_symbol(module, unit);
    let code = format!(
        "{}\n}}  // namespace\n\nextern const Unit {symbol};\nconstexpr Unit {symbol}{{{}}};\n\n}}  // namespace lua_glue\n",
        writer.out,
        lists.join(", ")
    );
    super::types::prelude_of(module, &code) + &code
}

impl Writer<'_> {
    /// A new identifier, unique in this file, based on `text`.
    fn symbol(&mut self, text: &str) -> String {
        let stem = identifier(text);
        let mut candidates = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
        candidates.find(|symbol| self.symbols.insert(symbol.clone())).unwrap_or(stem)
    }

    /// Defines a constant array of `items`, and returns its name, or `{}` if there are no items.
    fn list(&mut self, ty: &str, name: &str, items: Vec<String>) -> String {
        if items.is_empty() {
            return "{}".into();
        }
        let symbol = self.symbol(name);
        put!(self.out, "\nconstexpr {ty} {symbol}[] = {{\n    {},\n}};", items.join(",\n    "));
        symbol
    }

    /// Defines a function's bodies and its table of overloads. Returns the table's name, and for each row its argument
    /// count and its index into `function.overloads`.
    fn overloads(&mut self, path: &str, function: &Function) -> (String, Vec<(usize, usize)>) {
        let Function { ref overloads, result_class, .. } = *function;
        let rows: Vec<_> = overloads
            .iter()
            .enumerate()
            .flat_map(|(position, overload)| overload.counts().map(move |count| (count, position)))
            .collect();
        let counts: HashSet<_> = rows.iter().map(|(count, _)| count).collect();
        let mut items = Vec::new();
        for (row, &(count, position)) in rows.iter().enumerate() {
            let overload = &overloads[position];
            let body = self.symbol(&format!("{path} body"));
            let statements = Body { overload, count, result_class }.statements();
            let call = if statements.iter().any(|line| mentions(line, "call")) { " call" } else { "" };
            put!(self.out, "\nint {body}(lua_glue::Call&{call}) {{\n    {}\n}}", statements.join("\n    "));

            let types = list(overload.arguments[..count].iter().map(|argument| spelling::read(&argument.read)));
            let parameters = if count == 0 { "nullptr".into() } else { format!("lua_glue::parameters<{types}>") };
            let signature = literal(&format!("{path}({})", parameter_list(overload, self.module)));
            let flags = [
                (row + 1 == rows.len(), "Last"),
                (overload.is_simple(), "Simple"),
                (overload.is_guarded(), "Guarded"),
                (overload.allows_busy, "AllowsBusy"),
                (overload.preserves_references, "Preserves"),
                (function.metamethod() == Some(Metamethod::Equality), "Equality"),
                (row == 0 && counts.len() < rows.len(), "Shortlists"),
            ];
            let flags: Vec<_> =
                flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| format!("Overload::{flag}")).collect();
            let flags = if flags.is_empty() { "0".into() } else { flags.join(" | ") };
            items.push(format!("{{{body}, {parameters}, {signature}, {count}, {flags}}}"));
        }
        (self.list("lua_glue::Overload", &format!("{path} overloads"), items), rows)
    }

    /// Defines a function's overloads and its `lua_CFunction`, and returns the initializer of its `lua_glue::Member`.
    fn member(&mut self, owner: &str, function: &Function) -> String {
        let path = format!("{owner}.{}", function.name);
        let (table, rows) = self.overloads(&path, function);

        let entry = self.symbol(&format!("{path} entry"));
        put!(self.out, "\nint {entry}(lua_State* state) {{");
        let surplus = usize::from(function.metamethod() == Some(Metamethod::Unary));
        if !function.fast_paths.is_empty() {
            put!(self.out, "    const auto count = lua_glue::detail::fastPathArgumentCount(state);");
        }
        for &FastPath { count, overload: position, is_inline } in &function.fast_paths {
            let arguments = &function.overloads[position].arguments[..count];
            let kinds: Vec<_> = arguments.iter().map(|argument| format!("Kind::{:?}", argument.kind)).collect();
            let row = rows.iter().position(|row| *row == (count, position)).unwrap_or_default();
            put!(
                self.out,
                "    if (count == {}) return exact{}<{}>(state, {table}, {table}[{row}]);",
                count + surplus,
                if is_inline { "Inline" } else { "" },
                kinds.join(", ")
            );
        }
        put!(self.out, "    return lua_glue::dispatch(state, {table}{});\n}}", if surplus == 0 { "" } else { ", 1" });
        let result = function
            .result_class
            .map(|class| format!(", Bound<{}>::id", self.module.classes[class].ty))
            .unwrap_or_default();
        format!("{{{}, {entry}{result}}}", literal(&function.name))
    }

    fn members<'a>(&mut self, owner: &str, list: &str, functions: impl IntoIterator<Item = &'a Function>) -> String {
        let members = functions
            .into_iter()
            .filter(|function| !function.overloads.is_empty())
            .map(|function| self.member(owner, function))
            .collect();
        self.list("lua_glue::Member", &format!("{owner} {list}"), members)
    }

    fn fields(&mut self, owner: &str, list: &str, fields: &[Field], class: Option<&Class>) -> String {
        let mut items = Vec::new();
        for field in fields {
            let path = format!("{owner}.{}", field.name);
            let mut table = |overload| self.overloads(&path, &Function::plain("", Clone::clone(overload))).0;
            let (get, set) = (table(&field.get), field.set.as_ref().map_or("nullptr".into(), table));
            let direct = class.filter(|_| field.is_direct).map(|class| {
                // `offsetof` is a macro, and a comma in a template's arguments would split its argument. Hence the
                // alias.
                let offset = format!("offsetof({}, {})", self.alias, field.member);
                match class.nested_fields().position(|nested| nested.name == field.name) {
                    Some(position) => {
                        format!(", Direct::Nested, {}, {offset}, Bound<{}>::id", position + 1, field.read.ty())
                    }
                    None => format!(", directAccess<{}>(), 0, {offset}", field.read.ty()),
                }
            });
            let access =
                field.elements.map(|elements| format!(", Direct::No, 0, 0, 0, Elements::{elements:?}")).or(direct);
            items.push(format!("{{{}, {get}, {set}{}}}", literal(&field.name), access.unwrap_or_default()));
        }
        self.list("lua_glue::Field", &format!("{owner} {list}"), items)
    }

    fn conversions(&mut self, class: &Class) -> String {
        let Class { ty: cpp, path, .. } = class;
        let mut items: Vec<_> = class
            .implicit_from
            .iter()
            .map(|source| format!("implicitFrom<{cpp}, {}>", spelling::read(&source.read)))
            .collect();
        if let Some(table) = class.plain_table.as_ref().filter(|table| table.is_copied) {
            let field = |&(position, is_optional): &(usize, bool)| {
                let Field { name, member, read, .. } = &class.fields[position];
                format!(
                    "plainField<{cpp}, {}, &{cpp}::{member}>({}, {is_optional})",
                    spelling::read(read),
                    literal(name)
                )
            };
            let fields =
                self.list("lua_glue::PlainField", &format!("{path} plain"), table.fields.iter().map(field).collect());
            let required: String = table.constructor.iter().map(|ty| format!(", {ty}")).collect();
            items.push(format!("fromPlainTable<{cpp}, {fields}{required}>"));
        }
        items.extend(class.has_default_value.then(|| format!("fromEmptyTable<{cpp}>")));
        self.list("lua_glue::Conversion", &format!("{path} conversions"), items)
    }

    /// Defines a class's members and its descriptor, and returns the descriptor's name.
    fn class(&mut self, class: &Class) -> String {
        let Class { ty: cpp, path, .. } = class;
        let symbol = self.symbol(&format!("{path} class"));
        put!(self.out, "\n// {cpp}");
        let has_direct_fields = class.fields.iter().any(|field| field.is_direct);
        if class.is_value {
            put!(self.out, "static_assert(std::is_trivially_copyable_v<{cpp}> && alignof({cpp}) <= 8);");
        }
        if has_direct_fields {
            self.alias = self.symbol(&format!("{path} type"));
            put!(self.out, "using {} = {cpp};", self.alias);
        }
        let fields = self.fields(path, "fields", &class.fields, Some(class));
        let access = has_direct_fields.then(|| format!("valueAccess<{cpp}, {fields}>"));
        let bases =
            class.bases.iter().map(|base| format!("baseOf<{cpp}, {}>", self.module.classes[*base].ty)).collect();
        let measure = |size| {
            format!(
                "[](const void* object) {{ auto& self = *static_cast<const {cpp}*>(object); return static_cast<std::size_t>({size}); }}"
            )
        };
        let mut elements = [Role::GetElement, Role::SetElement].map(|role| {
            class.functions(role).next().map(|function| self.overloads(&format!("{path}{}", function.name), function).0)
        });
        let assembly = class.plain_table.as_ref().and_then(|table| table.assembly);
        let assembly = assembly.filter(|_| class.functions(Role::Constructor).any(|it| !it.overloads.is_empty()));
        let maker = |Maker { from, function }: &Maker| {
            format!("{{{}, {}}}", literal(&name_of(from, self.module)), literal(function))
        };
        let makers = class.makers.iter().map(maker).collect();
        let part = |Part { label, member, enumeration }: &Part| {
            format!("{{{}}}", list([label, member].into_iter().chain(enumeration).map(|text| literal(text))))
        };
        let parts = class.parts.iter().map(part).collect();
        let set_if = |is_set: bool| is_set.then(|| "true".to_owned());
        let members = [
            ("id", Some(format!("Bound<{cpp}>::id"))),
            ("name", Some(literal(&cpp.to_string()))),
            ("path", Some(literal(path))),
            ("size", Some(format!("sizeof({cpp})"))),
            ("isValue", set_if(class.is_value)),
            ("exclusive", set_if(class.is_exclusive)),
            ("isCopyable", set_if(class.is_copyable)),
            ("nativeSize", class.native_size.as_ref().map(measure)),
            ("bases", Some(self.list("lua_glue::Base", &format!("{path} bases"), bases))),
            ("constructors", Some(self.members(path, "constructors", class.functions(Role::Constructor)))),
            ("methods", Some(self.members(path, "methods", class.functions(Role::Plain)))),
            ("operators", Some(self.members(path, "operators", class.metamethods()))),
            ("fields", Some(fields)),
            ("conversions", Some(self.conversions(class))),
            ("getElement", elements[0].take()),
            ("setElement", elements[1].take()),
            ("access", access),
            ("ownedBy", class.owned_by.map(|owner| format!("Bound<{}>::id", self.module.classes[owner].ty))),
            ("assembly", assembly.map(|assembly| format!("Assembly::{assembly:?}"))),
            ("makers", Some(self.list("lua_glue::Maker", &format!("{path} makers"), makers))),
            ("parts", Some(self.list("lua_glue::Part", &format!("{path} parts"), parts))),
        ];
        put!(self.out, "\nconstexpr lua_glue::detail::Class {symbol}{{");
        for (member, value) in members {
            value.filter(|value| value != "{}").inspect(|value| put!(self.out, "    .{member} = {value},"));
        }
        put!(self.out, "}};");
        symbol
    }

    /// Defines the values of `enumerators`, and returns the designated initializers that add them to a
    /// `lua_glue::Scope`.
    fn enumerators(&mut self, path: &str, enumerators: &[Enumerator]) -> String {
        if enumerators.is_empty() {
            return String::new();
        }
        let names: String = enumerators.iter().map(|enumerator| enumerator.name.clone() + " ").collect();
        let values = enumerators.iter().map(|enumerator| integer(enumerator.value)).collect::<Vec<_>>().join(", ");
        let values = self.list("lua_Integer", &format!("{path} values"), vec![values]);
        format!(", .enumeratorNames = {}, .enumerators = {values}", literals(&names).join(" "))
    }

    fn scope(&mut self, scope: &Scope) -> String {
        let path = &scope.path;
        put!(self.out, "\n// {path}");
        let functions = self.members(path, "functions", &scope.functions);
        let enumerators = self.enumerators(path, &scope.enumerators);
        let constants = self.fields(path, "constants", &scope.constants, None);
        let variables = self.fields(path, "variables", &scope.variables, None);
        format!(
            "{{.path = {}, .functions = {functions}{enumerators}, .constants = {constants}, .variables = {variables}}}",
            literal(path)
        )
    }
}
