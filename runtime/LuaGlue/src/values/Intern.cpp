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

void* persist(std::shared_ptr<void> object) {
    struct Pool {
        std::mutex mutex;
        std::vector<std::shared_ptr<void>> objects;
    };
    static Pool& pool = *new Pool;
    const std::scoped_lock lock(pool.mutex);
    return pool.objects.emplace_back(std::move(object)).get();
}

}  // namespace lua_glue
