#pragma once

#if !defined(_WIN32)
#define CORE_API __attribute__((visibility("default")))
#elif defined(engine_core_EXPORTS)
#define CORE_API __declspec(dllexport)
#else
#define CORE_API __declspec(dllimport)
#endif
