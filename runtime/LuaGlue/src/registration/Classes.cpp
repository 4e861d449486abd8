// Builds the descriptors of classes that are registered at run time. Members may be registered in any order, so each
// change is propagated to the derived classes.

#include "host/Operation.hpp"
#include "host/Types.hpp"
#include "objects/Forms.hpp"
#include "registration/Overloads.hpp"
#include "registration/RegisteredClass.hpp"

#include <algorithm>
#include <stdexcept>

namespace lua_glue::host {
namespace {

template <class T>
List<T> listOf(const std::vector<T>& items) noexcept {
    List<T> list;
    list.items = items.data();
    list.size = items.size();
    return list;
}

void* castThroughParents(const detail::Class& type, TypeId id, void* object) noexcept {
    const RegisteredClass& registered = *asRegistered(type);
    for (std::size_t i = 0; i < registered.parents.size(); ++i) {
        const detail::Class* parent = registered.parents[i].type;
        if (void* found = detail::castTo(*parent, id, registered.casts[i].cast(object))) return found;
    }
    return nullptr;
}

detail::World& worldOf(Operation& operation) {
    operation.reserve();
    return detail::World::of(operation.state());
}

const void* addressOf(Operation& operation, const Table& table) {
    operation.reserve();
    operation.push(table);
    return lua_topointer(operation.state(), -1);
}

RegisteredClass& registeredClassOf(const Table& table) {
    RegisteredClass* type = findRegistered(table);
    if (!type) throw std::invalid_argument("the table is not one that BindClass or BindStruct has given");
    return *type;
}

void copyEntries(const Table& source, const Table& target) {
    for (const auto& [key, value] : source) target.raw_set(key, value);
}

void copyOperators(const detail::Class& generated, const Table& target) {
    perform(target, [&](Operation& operation) {
        const detail::World& world = worldOf(operation);
        operation.push(target);
        operation.protect(1, 0, [&](lua_State* inner) { detail::setAllOperators(inner, world, generated); });
    });
}

/// Rebuilds `fields` and the element accessors from the class's own fields and those of its bases.
void flattenFields(RegisteredClass& type) {
    std::vector<Field> all = type.ownFields;
    type.getElement = type.setElement = nullptr;
    for (const auto& [parent, inheritance] : type.parents) {
        type.exclusive = type.exclusive || parent->exclusive;
        if (inheritance != Inheritance::Members) continue;
        all.insert(all.end(), parent->fields.begin(), parent->fields.end());
        if (type.getElement) continue;
        type.getElement = parent->getElement;
        type.setElement = parent->setElement;
    }
    if (type.fieldLists.empty() || type.fieldLists.back().capacity() < all.size()) {
        std::vector<Field> roomier;
        roomier.reserve(2 * all.size());
        type.fieldLists.push_back(std::move(roomier));
    }
    type.fieldLists.back().assign(all.begin(), all.end());
    type.fields = listOf(type.fieldLists.back());
}

/// Rebuilds everything that `type` inherits, and then does the same for its derived classes.
void refresh(RegisteredClass& type) {
    flattenFields(type);
    // Later copies overwrite earlier ones, so the first base wins over later bases, and the class over all of them.
    for (std::size_t i = type.parents.size(); i-- > 0;) {
        const auto [parent, inheritance] = type.parents[i];
        if (inheritance != Inheritance::Members) continue;
        if (const RegisteredClass* registered = asRegistered(*parent)) {
            copyEntries(registered->metamethods, type.metamethods);
            copyEntries(registered->statics, type.statics);
        } else {
            copyOperators(*parent, type.metamethods);
        }
    }
    copyEntries(type.ownMetamethods, type.metamethods);
    copyEntries(type.ownStatics, type.statics);
    updateMetatables(type);
    // NOLINTNEXTLINE(modernize-loop-convert): a finalizer may add a child
    for (std::size_t i = 0; i < type.children.size(); ++i) refresh(*type.children[i]);
}

RegisteredClass& addClass(Operation& operation, std::string_view name, const TypeInfo& info, Semantics semantics) {
    const auto made = std::make_shared<RegisteredClass>();
    RegisteredClass& type = *made;
    type.info = &info;
    type.nameText = info.name;
    type.pathText = name;
    type.isStruct = semantics == Semantics::Value;
    type.id = info.key;
    type.name = type.nameText.c_str();
    type.path = type.pathText.c_str();
    type.size = info.size;
    type.castToIndirectBase = castThroughParents;
    // Scripts index this table at every call, so it gets spare room to keep collision chains short.
    type.table = makeTable(operation.reference(), 0, 32, {});
    for (Table* table :
         {&type.parentTables, &type.ownMetamethods, &type.metamethods, &type.ownStatics, &type.statics}) {
        *table = makeTable(operation.reference(), 0, 0, {});
    }
    setClassMetatable(type);

    detail::World& world = worldOf(operation);
    const void* address = addressOf(operation, type.table);
    operation.protect(1, 0, [&](lua_State* inner) { detail::setClassTable(inner, type.id); });
    detail::HostTypes::of(world).registered.emplace(address, made);
    world.addClass(type);
    return type;
}

/// Keeps the accessor `function` alive until the state closes, and returns its overloads.
const Overload* keepAccessor(const Object& function) {
    OverloadSet& set = OverloadSet::of(function);
    Table(registryOf(function.content().state)).raw_set(LightUserdata{&set}, function);
    return set.overloads();
}

/// Whether `name` has an unnamed namespace, as Clang, GCC or MSVC spells one. Different classes can share such a name.
bool isInUnnamedNamespace(std::string_view name) noexcept {
    constexpr std::string_view spellings[] = {"anonymous namespace", "{anonymous}", "anonymous-namespace"};
    return std::any_of(std::begin(spellings), std::end(spellings),
                       [name](std::string_view spelling) { return name.find(spelling) != std::string_view::npos; });
}

void requireArity(const std::string& path, const char* accessor, const Binding& binding, int count) {
    if (binding.signature.count == count && !binding.signature.isVariadic) return;
    throw std::invalid_argument(path + ": the " + accessor + " must take " + std::to_string(count) +
                                " from Lua, but takes " + std::to_string(binding.signature.count) + " arguments");
}

}  // namespace

RegisteredClass* findRegistered(const Table& table) {
    return perform(table, [&](Operation& operation) {
        const auto& registered = detail::HostTypes::of(worldOf(operation)).registered;
        const auto found = registered.find(addressOf(operation, table));
        return found == registered.end() ? nullptr : found->second.get();
    });
}

Table bindClass(const Table& module, std::string_view name, const TypeInfo& info, Semantics semantics) {
    return perform(module, [&](Operation& operation) {
        detail::World& world = worldOf(operation);
        const bool isKnown = findClass(world, info.key) != nullptr;
        RegisteredClass* type =
            isKnown ? asRegistered(classOf(world, info)) : &addClass(operation, name, info, semantics);
        if (!type)
            throw std::invalid_argument(std::string(info.name) +
                                        " is bound by a module: add functions to its NativeTypeTable");
        if (type->info != &info && isInUnnamedNamespace(info.name)) {
            throw std::invalid_argument("another class named " + type->nameText + " is already bound: rename one");
        }
        refresh(*type);
        module.raw_set(name, type->table);
        return type->table;
    });
}

void bindBase(const Table& table, const TypeInfo& derived, const TypeInfo& base, void* (*cast)(void*),
              Inheritance inheritance) {
    perform(table, [&](Operation& operation) {
        RegisteredClass& type = registeredClassOf(table);
        if (type.id != derived.key)
            throw std::invalid_argument("the table is that of " + type.nameText + ", not of " +
                                        std::string(derived.name));
        const detail::Class& parent = classOf(worldOf(operation), base);
        if (&parent == &type) throw std::invalid_argument(type.nameText + " cannot be its own base");

        const auto isParent = [&](const RegisteredClass::Parent& known) { return known.type == &parent; };
        auto known = std::find_if(type.parents.begin(), type.parents.end(), isParent);
        if (known == type.parents.end()) {
            type.parents.reserve(type.parents.size() + 1);
            if (RegisteredClass* registered = asRegistered(parent)) registered->children.push_back(&type);
            type.casts.push_back({parent.id, cast});
            type.bases = listOf(type.casts);
            known = type.parents.insert(type.parents.end(), {&parent, inheritance});
        }
        if (inheritance == Inheritance::Members) {
            known->inheritance = inheritance;
            operation.protect(0, 1, [&](lua_State* inner) { detail::pushClassTable(inner, parent.id); });
            type.parentTables.add(operation.capture(-1));
        }
        refresh(type);
    });
}

void bindProperty(const Table& table, std::string_view name, Placement placement, Contents contents, Binding getter,
                  Binding* setter) {
    const Operation whole(table.content().state);
    RegisteredClass& type = registeredClassOf(table);
    const std::string path = type.pathText + "." + std::string(name);
    const int receivers = placement == Placement::Static ? 0 : 1;
    requireArity(path, "getter", getter, receivers);
    if (setter) requireArity(path, "setter", *setter, receivers + 1);
    const Object get = withOverload(whole.reference(), nil, path, std::move(getter), Role::Plain);
    const bool isMember = placement == Placement::Member;
    const Object set =
        setter ? withOverload(whole.reference(), nil, path, std::move(*setter), isMember ? Role::Plain : Role::Setter)
               : nil;

    const auto describeField = [&] {
        Field field{type.fieldNames.emplace_back(name), keepAccessor(get), setter ? keepAccessor(set) : nullptr,
                    isMember ? Direct::No : Direct::Computed};
        field.elements = contents.elements;
        field.handleLevel = contents.handleLevel;
        return field;
    };
    if (placement == Placement::Static) {
        const Table accessors = makeTable(whole.reference(), 3, 0, {input(1), input(get), input(2), input(set)});
        if (contents.elements != Elements::None)
            accessors.raw_set(3, LightUserdata{&type.staticContainers.emplace_back(describeField())});
        type.ownStatics.raw_set(name, accessors);
    } else {
        // Inserted first, so that it hides an earlier property with the same name.
        type.ownFields.insert(type.ownFields.begin(), describeField());
    }
    refresh(type);
}

void bindMetamethod(const Table& table, std::string_view name, Binding binding) {
    const Operation whole(table.content().state);
    RegisteredClass& type = registeredClassOf(table);
    const std::string path = type.pathText + "." + std::string(name);
    if (!name.starts_with("__"))
        throw std::invalid_argument(path + ": the name of a metamethod starts with two underscores");
    for (const std::string_view reserved : {"__gc", "__close", "__metatable", "__mode", "__name"}) {
        if (name == reserved)
            throw std::invalid_argument(path +
                                        ": LuaGlue sets this itself; a destructor runs when the object is closed");
    }
    Role role = name == "__eq" ? Role::Equality : Role::Plain;
    if (name == "__unm" || name == "__bnot" || name == "__len") role = Role::Unary;
    const Object earlier = type.ownMetamethods.raw_get(name);
    type.ownMetamethods.raw_set(name, withOverload(whole.reference(), earlier, path, std::move(binding), role));
    refresh(type);
}

}  // namespace lua_glue::host
