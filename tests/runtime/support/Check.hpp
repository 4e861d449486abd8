#pragma once

// Test cases for C++ test programs:
//
//     TEST(addsNumbers) { CHECK(1 + 1 == 2); CHECK_EQ(std::string("a") + "b", "ab"); }
//     int main(int argc, char** argv) { return check::runTests(argc, argv); }
//
// A failed check aborts, so checks work on any thread and under a Lua call. Arguments select tests by name.

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string_view>

namespace check {

struct Test {
    Test(const char* testName, void (*testBody)()) noexcept : name(testName), body(testBody) {
        *last = this;
        last = &next;
    }

    const char* name;
    void (*body)();
    Test* next = nullptr;

    static inline Test* first = nullptr;
    static inline Test** last = &first;
};

inline void that(bool holds, const char* text, const char* file, int line) {
    if (holds) return;
    std::fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
    std::abort();
}

template <class Actual, class Expected>
void equal(const Actual& actual, const Expected& expected, const char* text, const char* file, int line) {
    const bool holds = actual == expected;
    if (!holds) std::cerr << "  actual: " << actual << "\nexpected: " << expected << '\n';
    that(holds, text, file, line);
}

/// Fails if no test was selected.
inline int runTests(int argc, char** argv) {
    int count = 0;
    for (const Test* test = Test::first; test != nullptr; test = test->next) {
        bool selected = argc == 1;
        for (int index = 1; index < argc; ++index) selected = selected || std::string_view(argv[index]) == test->name;
        if (!selected) continue;
        std::fprintf(stderr, "%s\n", test->name);
        test->body();
        ++count;
    }
    std::fprintf(stderr, "%d tests passed\n", count);
    return count > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace check

#define TEST(name)                              \
    static void name();                         \
    static check::Test name##Test{#name, name}; \
    static void name()

#define CHECK(...) check::that(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CHECK_EQ(actual, expected) check::equal((actual), (expected), #actual " == " #expected, __FILE__, __LINE__)
