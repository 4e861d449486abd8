#pragma once

// The standard containers, and views of memory.

#include <LuaGlue/Annotations.hpp>

#include <array>
#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

namespace core {

enum class LUAGLUE_BIND Element { Fire, Water = 5 };

struct LUAGLUE_BIND Cell {
    int column = 0;
    int row = 0;
};

inline Cell operator+(Cell left, Cell right) { return {left.column + right.column, left.row + right.row}; }

using Setting = std::variant<std::monostate, bool, double, int, std::string, Cell>;

struct LUAGLUE_BIND Store {
    std::map<std::string, std::vector<std::pair<int, Cell>>> routes;
    std::unordered_map<Element, int> counts;
    std::set<int> sorted;
    std::unordered_set<std::string> tags;
    std::list<std::string> log;
    std::deque<bool> flags;
    std::tuple<int, std::optional<std::string>, Cell> record;
    std::array<std::array<int, 2>, 2> grid{};
    Setting setting;

    [[nodiscard]] std::size_t settingIndex() const { return setting.index(); }
    [[nodiscard]] std::span<const int> firstRow() const { return grid[0]; }
};

struct LUAGLUE_BIND Raw {
    float weights[3] = {};
    int matrix[2][2] = {};
    Cell corners[2];
    char name[8] = "raw";
    unsigned level : 3 = 1;
};

LUAGLUE_BIND inline int sum(std::span<const int> numbers) { return std::accumulate(numbers.begin(), numbers.end(), 0); }
LUAGLUE_BIND inline void doubleAll(std::span<int> numbers) {
    for (int& number : numbers) number *= 2;
}
LUAGLUE_BIND inline float dot(const float left[2], std::span<const float, 2> right) {
    return left[0] * right[0] + left[1] * right[1];
}
LUAGLUE_BIND inline void countTo(int last, LUAGLUE_OUT std::vector<int>& numbers) {
    for (int number = 1; number <= last; ++number) numbers.push_back(number);
}
LUAGLUE_BIND inline std::string kindOf(const std::vector<int>& /*list*/) { return "list"; }
LUAGLUE_BIND inline std::string kindOf(const std::map<std::string, int>& /*map*/) { return "map"; }

struct LUAGLUE_BIND Asset {
    std::uint64_t id = ~std::uint64_t{0} - 254;
    std::uint64_t byteCount = 0;
    std::size_t parts = 0;
};

LUAGLUE_BIND inline std::vector<std::uint64_t> idsOf(Asset asset, std::vector<std::uint64_t> others) {
    others.push_back(asset.id);
    return others;
}
LUAGLUE_BIND inline std::size_t total(const std::vector<std::size_t>& parts) {
    return std::accumulate(parts.begin(), parts.end(), std::size_t{0});
}

class LUAGLUE_BIND Label {
public:
    Label(const char* text) : text_(text) {}
    Label(std::span<const int> digits) : text_(digits.empty() ? "none" : "some") {}
    void setSuffix(std::string_view suffix) { suffix_ = suffix; }
    [[nodiscard]] std::string text() const { return std::string(text_).append(suffix_); }

private:
    const char* text_;
    std::string_view suffix_;
};

LUAGLUE_BIND inline Label copyOf(const Label& label) { return label; }

}  // namespace core
