# The part of the engine that needs only LuaGlue. Its host runs a script, or with no argument tests lua_close.
add_library(engine_core SHARED World.cpp)
target_include_directories(engine_core PUBLIC .)
luasf_add_bindings(engine_core MODULE core HEADERS Aggregates.hpp Behaviour.hpp Codecs.hpp Data.hpp Graph.hpp Language.hpp
    Physics.hpp Scripting.hpp World.hpp PARTS 1 STRICT)

find_package(Threads REQUIRED)
add_executable(engine_host Host.cpp ../../support/AllocationCount.cpp)
target_link_libraries(engine_host PRIVATE engine_core Threads::Threads)
