// What `tostring` gives for a value of a few numbers.

#include <LuaGlue/Bindings.hpp>

#include <cstdio>

namespace lua_glue {
namespace {

template <class T>
std::string describeAll(const char* name, const T* components, std::size_t count) {
    std::string text = std::string(name) + "(";
    for (std::size_t i = 0; i < count; ++i) {
        const double value = components[i];
        char digits[32];
        const bool isWhole =
            value > -1e15 && value < 1e15 && value == static_cast<double>(static_cast<long long>(value));
        std::snprintf(digits, sizeof digits, isWhole ? "%.0f" : "%g", value);
        text.append(i != 0 ? ", " : "").append(digits);
    }
    return text + ")";
}

}  // namespace

std::string describe(const char* name, std::initializer_list<double> components) {
    return describeAll(name, components.begin(), components.size());
}

std::string describe(const char* name, const float* components, std::size_t count) {
    return describeAll(name, components, count);
}

}  // namespace lua_glue
