//! Valid C++ declarations that cannot all be called. Those that are bound must compile, and the rest must be reported.

use super::{bind, compile};
use crate::support::Context;

const PRELUDE: &str = "#include <array>\n#include <compare>\n#include <cstdint>\n#include <functional>\n#include <memory_resource>\n#include <random>\n#include <set>\n#include <span>\n#include <string>\n#include <variant>\n#include <vector>\n\
                       struct Needy { Needy(int); }; struct Fixed { const int id = 1; };\n";
const FIRST_LINE: usize = 14;

/// Each line of declarations, with the texts that its warnings must contain.
const CASES: &[(&str, &[&str])] = &[
    // Calls that C++ cannot resolve.
    ("int f(int a); int f(int a, int b = 1);", &["f(int a) is not bound: C++ cannot tell a call of it from"]),
    ("struct S { S(); S(int a = 0); int n; };", &["S::S() is not bound: C++ cannot tell"]),
    ("struct S { S(int a); S(int a, int b = 0); };", &["S::S(int a) is not bound: C++ cannot tell"]),
    ("class S { void f(int, void* = nullptr); public: void f(int a); };", &["S::f(int a) is not bound: C++ cannot"]),
    ("struct S { static void f(int a); void f(int a, int b = 0) const; };", &["S::f(int a) is not bound: C++ cannot"]),
    ("void f(int a); void f(const int& b);", &["f(int a) is not bound", "f(const int& b) is not bound"]),
    ("struct B { void f(); }; struct S : B { using B::f; void f(int a = 0); };", &[]),
    ("struct S { void f(int a) const; void f(int a, int b = 0); }; void g(int&& a);", &[]),
    // Special members that the compiler deletes, or does not declare.
    ("struct S { S(); explicit S(const S&); }; struct T { S s; }; void f(std::vector<S> all);", &["explicit copy"]),
    ("struct S { S(); S(S&); }; struct T { S s; };", &[]),
    ("class S { S(const S&); public: S(); }; struct T { S s; }; struct U : S {};", &[]),
    ("struct S { protected: S(); }; struct T { S s; }; struct U : S {};", &[]),
    ("class S { ~S(); }; struct T { S s; };", &[]),
    ("struct S { S(); S(const S&); S(S&&) = delete; }; std::vector<S> f();", &["S cannot be copied"]),
    ("struct A { std::array<Needy, 2> a; }; struct B { Needy b[2]; }; struct C { std::variant<Needy, int> c; };", &[]),
    ("struct S { std::vector<Fixed> a; std::pair<const int, int> b; Fixed c[2]; };", &[]),
    ("struct S { S& operator=(int); const int id = 1; }; struct T { S s; };", &[]),
    ("struct V { float x = 0; }; struct Event { int tag; union { V where; int key; }; };", &[]),
    ("struct S { void* operator new(std::size_t, int); }; struct T : S {}; T f();", &["new", "only the library can"]),
    ("struct Tree { std::vector<Tree> a, b, c, d, e, f; };", &[]),
    ("void f(std::function<std::array<Needy, 1>()> make);", &["needs a special codec"]),
    ("struct Dice { std::random_device device; }; struct Cup { Dice dice; };", &["random_device has no Lua form"]),
    ("struct V { int x; }; struct S { volatile V v; volatile int n; };", &["volatile case"]),
    ("void fill(const std::pmr::vector<int>& numbers);", &[]),
    ("struct V { void save(struct Data& out) const; }; struct Data { float x; };", &[]),
    // Templates.
    ("template <class T> struct alignas(16) Wide { T x, y, z, w; }; using W = Wide<float>;", &[]),
    ("template <class S> struct G { virtual ~G(); }; using C = G<void(int&)>; void f(C* signal = nullptr);", &[]),
    ("template <class T> struct V { T n; }; using A = V<int>; using B = V<std::int32_t>; B f(A);", &[]),
    ("template <class T> struct V { T* all; }; template <class T> struct V<T*> { T one; }; using A = V<int*>;", &[]),
    ("struct B { virtual void f() = 0; }; template <class> struct Half : B {}; using H = Half<int>;", &[]),
    ("template <class T> struct V { T f() requires(sizeof(T) > 8); }; using W = V<int>;", &["`requires` clause"]),
    ("template <int N> struct R : R<N - 1> {}; template <> struct R<0> {}; using S = R<2>;", &[]),
    (
        "template <int N> struct R { std::array<int, N> a; }; template <int M> struct S { std::array<int, M> a; }; \
      using T = R<1>; using U = S<2>;",
        &[],
    ),
    (
        "enum { K = 2 }; template <int N> struct S { std::array<int, N * K> a; std::array<int, (N > 1) + 1> b; }; \
      using T = S<2>;",
        &[],
    ),
    (
        "template <int N> class S { enum { K = N }; public: std::array<int, K> a; }; using T = S<2>; void f(T);",
        &["generated code cannot spell std::array<int, K>"],
    ),
    (
        "template <int N> struct S { void f(std::span<const int, N + 1> a); }; using T = S<2>;",
        &["unknown length 2 + 1"],
    ),
    ("template <bool B = true, unsigned char C = 200> struct S {}; using T = S<>; using U = S<false, ','>;", &[]),
    ("template <int N, class T> using A = std::array<T, N>; A<2, int> f(A<3, float> a);", &[]),
    ("void f(std::set<int, bool (*)(int, int)> sorted);", &["generated code cannot spell std::set"]),
    ("template <class...> struct Row; template <> struct Row<> {};", &[]),
    // Operators.
    ("struct S { auto operator<=>(const S&) { return 0 <=> 1; } };", &[]),
    ("struct S { bool operator!=(S) const; bool operator>(S) const; };", &["from __eq", "from __lt"]),
    ("struct S { friend auto operator<=>(S, S) = default; friend bool operator==(S, S); };", &[]),
    (
        "class S { struct I { int operator*(); I& operator++(); }; public: I begin() const; I end() const; };",
        &["begin() const is not bound", "end() const is not bound"],
    ),
    // Names.
    ("struct S { enum Type { A } Type; };", &["of the same name hides it", "has no Lua form"]),
    ("struct S { struct { int x; } at; };", &["S::at is not bound: an unnamed type has no Lua form"]),
    ("} namespace Unit { struct S {}; void f(); } namespace Overload { int n;", &[]),
    // Interfaces.
    ("struct LUAGLUE_IMPLEMENT S { virtual ~S(); virtual void tick() noexcept(false) = 0; };", &[]),
    ("struct LUAGLUE_IMPLEMENT S final { virtual void f(); };", &["it is final"]),
    ("struct LUAGLUE_IMPLEMENT S : virtual Needy { S(); virtual void f(); };", &["virtual base Needy has no default"]),
    ("struct LUAGLUE_IMPLEMENT S { virtual void f() const&; virtual void g() &&; };", &["needs an rvalue receiver"]),
    ("struct LUAGLUE_IMPLEMENT S { S(int); S(int, int = 1); virtual void f() = 0; };", &[]),
];

#[test]
fn what_is_bound_compiles_and_the_rest_is_reported() {
    let lines = CASES.iter().enumerate().map(|(number, (text, _))| format!("namespace case{number} {{ {text} }}\n"));
    let context = Context::new();
    let header = format!("{PRELUDE}{}", lines.collect::<String>());
    let log = bind(&context, &header, &["--namespace", "::", "--parts", "1"]).succeeds().stderr;
    for ((text, expected), line) in CASES.iter().zip(FIRST_LINE..) {
        let warnings: Vec<_> = log.lines().filter(|it| it.contains(&format!("game.hpp:{line}: "))).collect();
        let fits = warnings.iter().zip(*expected).all(|(warning, words)| warning.contains(words));
        assert!(fits && warnings.len() == expected.len(), "{text}\n{warnings:#?}");
    }
    compile(&context).succeeds();
}
