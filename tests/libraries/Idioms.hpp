#pragma once

// One small case of each habit of C and C++ libraries that the generator knows.

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <istream>
#include <map>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace idioms {

struct Context;

struct Point {
    int x = 1;
};

inline int readX(const Point* point) { return point->x; }
inline void bump(Point* point) { ++point->x; }
inline int total(const Point* points, int count) { return count == 0 ? 0 : points->x + total(points + 1, count - 1); }

inline int lastX(int count, const Point* points) { return count == 0 ? 0 : points[count - 1].x; }

class Follower {
public:
    void follow(const Point* point) { point_ = point; }
    [[nodiscard]] int x() const { return point_->x; }

private:
    const Point* point_ = nullptr;
};

inline bool halve(float* value) { return (*value /= 2) > 1; }
inline int window(bool* isOpen = nullptr, int flags = 0) { return isOpen ? (*isOpen = !*isOpen, flags) : -flags; }
inline void measure(int* outWidth, std::string* unit) { *outWidth = 3, *unit = "px"; }
inline void grow(std::vector<int>& numbers) { numbers.push_back(9); }
inline void append(std::vector<int>& numbers, std::vector<int>& outSizes) {
    numbers.push_back(9);
    outSizes.push_back(static_cast<int>(numbers.size()));
}
inline int listen(void (*callback)() = nullptr, int level = 0) { return callback ? -1 : level; }

inline void eachWord(void (*visit)(const char* word, int index, void* user), void* user) {
    visit("one", 1, user);
    visit("two", 2, user);
}

class Button {
public:
    void onClick(int (*handler)(void* user, Context* context), void* user) { handler_ = handler, user_ = user; }
    int click(Context* context) const { return handler_ ? handler_(user_, context) : -1; }

private:
    int (*handler_)(void*, Context*) = nullptr;
    void* user_ = nullptr;
};

inline std::string print(const char* format, ...) {
    char text[64];
    std::va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return text;
}

inline std::size_t length(const char* begin, const char* end) { return std::string(begin, end).size(); }
inline void fillUp(char* buffer, std::size_t bufferSize) {
    const std::size_t used = std::strlen(buffer);
    std::memset(buffer + used, '.', bufferSize - used);
}

using Texture = void*;
inline Context* context() {
    static int storage = 0;
    return reinterpret_cast<Context*>(&storage);
}
inline Context* noContext() { return nullptr; }
inline const Context* constContext() { return context(); }
inline bool isCurrent(Context* candidate) { return candidate == context(); }
inline Texture texture() { return context(); }

struct Settings {
    Texture texture = nullptr;
    const char* path = "default.ini";
    unsigned kind : 3 = 0;
    int delta : 4 = 0;
};

class Owner {
public:
    Owner() : memory_(new char[8]) {}
    ~Owner() { delete[] memory_; }

private:
    char* memory_;
};

struct Outer {
    Owner owner;
};

struct Viewer {
    ~Viewer() { point = nullptr; }
    Point* point = nullptr;
};

struct Frozen {
    std::string name;
};

struct Pool {
    [[nodiscard]] int at(int index, int copies = one) const { return items[static_cast<std::size_t>(index)] * copies; }
    int& operator[](int index) { return items[static_cast<std::size_t>(index)]; }
    [[nodiscard]] int size() const { return static_cast<int>(items.size()); }

    static constexpr int one = 1;
    std::vector<int> items{5, 6};
};

struct Dictionary {
    int& operator[](const std::string& key) { return items[key]; }
    explicit operator bool() const { return !items.empty(); }
    [[nodiscard]] std::size_t size() const { return items.size(); }

    std::map<std::string, int> items;
};

inline std::ostream& operator<<(std::ostream& out, const Dictionary& dictionary) {
    return out << dictionary.size() << " items";
}
inline int firstNumber(std::istream& input) {
    int number = 0;
    return input >> number ? number : -1;
}

struct Countdown {
    [[nodiscard]] const int* begin() const { return numbers; }
    [[nodiscard]] const int* end() const { return numbers + 3; }

    int numbers[3] = {3, 2, 1};
};

struct Entry : std::pair<std::string, int> {};

class Entries {
public:
    struct Iterator {
        Entry operator*() const { return {{std::string(1, static_cast<char>('a' + position)), position}}; }
        Iterator& operator++() { return ++position, *this; }
        bool operator==(const Iterator&) const = default;

        int position;
    };

    [[nodiscard]] Iterator begin() const { return {0}; }
    [[nodiscard]] Iterator end() const { return {2}; }
};

class Triple {
public:
    int& operator[](int index) { return items_[index]; }
    operator const int*() const { return items_; }  // NOLINT(google-explicit-constructor)

private:
    int items_[3] = {7, 8, 9};
};

inline const bool* switches() {
    static constexpr bool all[] = {false, true, false};
    return all;
}

inline int bits(long long) { return 64; }
inline int bits(short) { return 16; }

using Hook = int (*)(int);
inline Hook negation() {
    return [](int number) { return -number; };
}
inline int runHook(Hook hook, int number) { return hook(number); }

class Tracker {
public:
    explicit Tracker(const Point& point) : point_(point) {}
    [[nodiscard]] int x() const { return point_.x; }

private:
    const Point& point_;
};

template <int N, class T>
struct Vec;

template <class T>
struct Vec<3, T> {
    union {
        T x, r;
    };
    T y, z;

    Vec operator%(T divisor) const { return {{x % divisor}, y % divisor, z % divisor}; }
};

template <int N, class T>
T sum(const Vec<N, T>& vector) {
    return vector.x + vector.y + vector.z;
}

template <class T>
T twice(T value) {
    return value + value;
}

}  // namespace idioms
