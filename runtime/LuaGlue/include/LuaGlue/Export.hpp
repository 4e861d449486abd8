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
