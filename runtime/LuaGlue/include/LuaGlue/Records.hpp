#pragma once

// Reads a few numeric fields from each table in a long list, such as the positions of a game's entities. The tables may
// have other fields, and may inherit fields through a metatable.

#include <LuaGlue/Containers.hpp>

namespace lua_glue {

/// Maps the table field `name` to a float member of `Record`.
template <class Record>
struct RecordField {
    const char* name;  ///< At most 40 bytes, so that Lua interns it.
    float Record::* member;
    bool isRequired;  ///< If false, a table may omit the field, and the member keeps its default.
};

namespace detail {

/// Reads one field of element `position` of the list at index 1, through the C API. The field's name is at the stack
/// index `key`. May raise a Lua error or throw.
LUAGLUE_API void readRecordField(lua_State* state, std::size_t position, int key, bool isRequired, float& number);

/// The fast path of readRecordField. Returns false if reading the field needs a metamethod, or is an error.
LUAGLUE_INLINE bool readOwnField(const Table& table, const ShortString& key, bool isRequired, float& number) noexcept {
    const Node* node = table.find(key);
    if (!node) return !isRequired && !table.metatable;
    return readNumber(node->tag, node->payload, number);
}

}  // namespace detail

/// Returns one `Record` for each table in the list at `index`. May run metamethods. May throw; raises no Lua error.
template <class Record, std::size_t N>
std::vector<Record> readRecords(lua_State* state, int index, const RecordField<Record> (&fields)[N]) {
    static_assert(N < LUA_MINSTACK / 2);
    const std::size_t size = detail::beginSequence(state, index);
    if (!detail::hasOnlyElements(state, lua_absindex(state, index), size)) {
        fail("the table has keys other than 1 to %zu", size);
    }
    std::vector<Record> records;
    lua_pushvalue(state, index);
    protect(state, 1, 0, [&](lua_State* inner) {
        const detail::Table* list = detail::peekTable(inner, 1);
        std::array<const detail::ShortString*, N> keys{};
        for (std::size_t i = 0; i < N; ++i) {
            lua_pushstring(inner, fields[i].name);
            if (list) keys[i] = static_cast<const detail::ShortString*>(detail::peek(inner, -1)->object);
        }
        // A sparse table can report a huge length, so no more is reserved than its array part holds.
        if (list) records.reserve(size < list->arraySize ? size : list->arraySize);
        for (std::size_t position = 0; position < size; ++position) {
            Record& record = records.emplace_back();
            for (std::size_t i = 0; i < N; ++i) {
                // Looked up for each field, because a metamethod may have changed the list.
                const detail::Table* table = list ? list->tableAt(position) : nullptr;
                float& number = record.*fields[i].member;
                if (table && detail::readOwnField(*table, *keys[i], fields[i].isRequired, number)) continue;
                detail::readRecordField(inner, position, static_cast<int>(i) + 2, fields[i].isRequired, number);
            }
        }
    });
    return records;
}

}  // namespace lua_glue
