#include <LuaGlue/Explanation.hpp>

#include <stdexcept>

namespace lua_glue::detail {

std::string withPaths(Call& call, std::uint32_t paths, std::string reason) {
    std::string names;
    for (int index = 1; index <= call.count(); ++index) {
        if ((paths >> static_cast<unsigned int>(index) & 1U) == 0) continue;
        const char* path = lua_tostring(call.state(), index);
        if (reason.find(path) < reason.find('\n')) return reason;
        names.append(names.empty() ? "" : ", ").append(path);
    }
    return names.empty() || reason.empty() ? names + reason : names + ": " + reason;
}

void failExplained(const std::exception& exception, const std::string& reason) {
    const std::string message = exception.what();
    if (reason.starts_with(message)) throw std::runtime_error(reason);
    throw std::runtime_error(reason.empty() ? message : message + ": " + reason);
}

}  // namespace lua_glue::detail
