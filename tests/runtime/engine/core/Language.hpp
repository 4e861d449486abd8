#pragma once

// Ordinary C++ that is awkward to bind: inheritance of every kind, templates, and names that collide.

#include <LuaGlue/Annotations.hpp>

#include <compare>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

// LuaGlue has each of these names too.
enum class LUAGLUE_BIND Kind { Melee, Ranged = 4 };

class LUAGLUE_BIND Unit {
public:
    struct Field {
        int value = 0;
    };

    Unit() = default;
    explicit Unit(Kind kind) : kind(kind) {}

    Kind kind = Kind::Melee;
    Field field;
    std::string function = "guard";

    /// A comment with ]], "quotes", a \\ and ??/ in it, and é.
    [[nodiscard]] int end(int until, int result, int call) const { return until + result + call + field.value; }
    LUAGLUE_NAME("describe") [[nodiscard]] std::string toString() const { return function; }
    LUAGLUE_SKIP void secret(int** /*unbindable*/) {}
    LUAGLUE_RULE("requires: divisor > 0") [[nodiscard]] int divide(int divisor) const { return field.value / divisor; }
};

LUAGLUE_BIND inline int read(const Unit& read) { return read.field.value; }
LUAGLUE_BIND inline constexpr int maxUnits = 12;
inline int unmarked() { return 0; }

namespace detail {
LUAGLUE_BIND inline int hidden() { return 7; }
}  // namespace detail

namespace core {
namespace ai {
LUAGLUE_BIND inline int think() { return 42; }
}  // namespace ai

struct LUAGLUE_BIND Named {
    Named() = default;
    explicit Named(std::string name, int rank = 1) : name(std::move(name)), rank(rank) {}
    std::string name = "nobody";
    int rank = 0;
};

LUAGLUE_BIND inline std::string nameOf(const Named& named) { return named.name; }

struct LUAGLUE_BIND Heir : Named {
    using Named::Named;
};

struct LUAGLUE_BIND Walker : virtual Named {
    int speed = 1;
};
struct LUAGLUE_BIND Swimmer : virtual Named {
    int speed = 2;
};
struct LUAGLUE_BIND Duck : Walker, Swimmer {};
LUAGLUE_BIND inline int swim(const Swimmer& swimmer) { return swimmer.speed; }

struct LUAGLUE_BIND Left : Named {};
struct LUAGLUE_BIND Right : Named {
    int side = 2;
};
struct LUAGLUE_BIND Twice : Left, Right {};

template <class Derived>
class Counted {
public:
    int bump() { return ++count_; }
    Derived& self() { return static_cast<Derived&>(*this); }

private:
    int count_ = 0;
};

struct LUAGLUE_BIND Score : Counted<Score> {};

template <class T, int Limit = 4>
class Stack {
public:
    bool push(const T& item) { return items_.size() < Limit && (items_.push_back(item), true); }
    friend bool operator==(const Stack& left, const Stack& right) { return left.items_.size() == right.items_.size(); }
    LUAGLUE_NAME("all") [[nodiscard]] const std::vector<T>& items() const { return items_; }

private:
    std::vector<T> items_;
};

struct LUAGLUE_BIND Version {
    struct Part;
    int major = 0;
    auto operator<=>(const Version&) const = default;
    [[nodiscard]] int plus(int self, int /*unnamed*/, int arg2) const { return major + self + arg2; }
};

struct Version::Part {
    union {
        int number = 0;
        unsigned bits;
    };
};

struct LUAGLUE_BIND Version_Part {
    int number = 1;
    friend auto operator<=>(const Version_Part&, const Version_Part&) = default;
};

struct LUAGLUE_BIND Failure : std::runtime_error {
    Failure() : std::runtime_error("failed") {}
    void raise() const { throw *this; }
};

LUAGLUE_BIND inline std::string byteFirst(std::uint8_t /*value*/) { return "byte"; }
LUAGLUE_BIND inline std::string byteFirst(float /*value*/) { return "float"; }
LUAGLUE_BIND inline std::string floatFirst(float /*value*/) { return "float"; }
LUAGLUE_BIND inline std::string floatFirst(int /*value*/) { return "int"; }

struct LUAGLUE_BIND Token {
    int id = 5;
    void operator&() const = delete;
    Token& next() { return ++id, *this; }
    [[nodiscard]] Token twin() const { return *this; }
    static consteval int first() { return 5; }
};

struct LUAGLUE_BIND Purse {
    Token token;
    std::string label;
    void operator&() const = delete;
    void hold(const Purse* other) { held_ = other; }
    void visit(const std::function<void(Purse&)>& visitor) { visitor(*this); }
    [[nodiscard]] const Purse& held() const { return held_ ? *held_ : *this; }

private:
    const Purse* held_ = nullptr;
};

struct LUAGLUE_BIND Bag {
    Purse purse;
};

struct LUAGLUE_BIND Tickets {
    static inline int issued = 0;
    static int next() { return ++issued; }
    static int take(int ticket = next()) { return ticket; }
};

struct LUAGLUE_BIND Deed {
    Deed() = default;
    explicit Deed(const Deed& other) : copies(other.copies + 1) {}
    Deed& operator=(const Deed&) = default;
    int copies = 0;
};

struct LUAGLUE_BIND Estate {
    Deed deed;
    static int copiesOf(Deed deed) { return deed.copies; }  // NOLINT(performance-unnecessary-value-param)
    LUAGLUE_SKIP static int tax(int value) { return value; }
    static int tax(int value, int rate = 1) { return value * rate; }
    static int transfer(const int& amount) { return amount; }
    static void transfer(int& amount) { amount = -1; }
};

LUAGLUE_BIND inline int größe(int self, int नमस्ते) { return self + नमस्ते; }

using Numbers LUAGLUE_BIND = Stack<int>;
using Piles LUAGLUE_BIND = Stack<Stack<int>, 1>;

}  // namespace core
