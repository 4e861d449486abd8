// Macros that control which symbols LuaGlue's shared library exports.
#pragma once

#if defined(LUAGLUE_STATIC)
#define LUAGLUE_API
#elif !defined(_WIN32)
#define LUAGLUE_API __attribute__((visibility("default")))
#elif defined(LUAGLUE_EXPORTS)
#define LUAGLUE_API __declspec(dllexport)
#else
#define LUAGLUE_API __declspec(dllimport)
#endif

#ifdef _MSC_VER
// Exported classes have standard containers as members, which is sound because all modules share one C++ runtime.
#pragma warning(disable : 4251)
#endif

// Marks a class that is thrown in one library and caught in another. On Apple's ARM64, a class with hidden visibility
// is a different type in each library. Windows compares type names, and needs no attribute.
#ifdef _WIN32
#define LUAGLUE_EXCEPTION
#else
#define LUAGLUE_EXCEPTION __attribute__((visibility("default")))
#endif
