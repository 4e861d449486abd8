#pragma once

// What a host includes to work with Lua values, and to register functions and classes at run time. docs/values.md and
// docs/registration.md are the reference. Generated modules do not include this header.

#include <LuaGlue/Lifecycle.hpp>
#include <LuaGlue/Registration/Classes.hpp>
#include <LuaGlue/Registration/Functions.hpp>
#include <LuaGlue/Values/Conversions.hpp>
#include <LuaGlue/Values/Native.hpp>
#include <LuaGlue/Values/StackAccess.hpp>
#include <LuaGlue/Values/StateView.hpp>
