file(GLOB sources CONFIGURE_DEPENDS *.cpp)
luasf_test_program(lifecycle SOURCES ${sources} ../support/AllocationCount.cpp LIBRARIES LuaGlue::LuaGlue)
