#pragma once

// Reads a few numbers from each table of a long list. The tables are a script's own objects, so unlike a table that
// stands for a plain value they may have other fields, and may inherit fields through a metatable.

#include <LuaGlue/Containers.hpp>

namespace lua_glue {

template <class Record>
struct RecordField {
    const char* name;  ///< Short enough for Lua to intern: at most 40 bytes.
    float Record::* member;
    bool isRequired;  ///< Otherwise a table without the field leaves the member's default.
};

namespace detail {

/// Reads a field through the C API, from element `position` of the list at index 1. `key` is the index of the field's
/// name. May raise or throw.
LUAGLUE_API void readRecordField(lua_State* state, std::size_t position, int key, bool isRequired, float& number);

/// Reads a field straight from a table, and returns false if that takes a metamethod or an error.
LUAGLUE_INLINE bool readOwnField(const Table& table, const ShortString& key, bool isRequired, float& number) noexcept {
    const Node* node = table.find(key);
    if (!node) return !isRequired && !table.metatable;
    return readNumber(node->tag, node->payload, number);
}

}  // namespace detail

/// A record for each table of the list at `index`. Never raises; may throw, and may run metamethods.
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
        // A table with holes can claim any length, so only its array part is taken on trust.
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
