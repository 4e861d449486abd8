#include <LuaGlue/Views.hpp>

#include <mutex>
#include <set>

namespace lua_glue {

std::string_view intern(std::string_view text) {
    struct Pool {
        std::mutex mutex;
        std::set<std::string, std::less<>> texts;
    };
    static Pool& pool = *new Pool;  // Never destroyed: a static object may point into it.
    const std::scoped_lock lock(pool.mutex);
    const auto found = pool.texts.find(text);
    return found != pool.texts.end() ? *found : *pool.texts.emplace(text).first;
}

}  // namespace lua_glue
