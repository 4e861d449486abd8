#pragma once

// The functions that the rules in variants/ call around SFML's, or in their place. A `require...` function throws if
// its precondition does not hold, and the script gets the exception as a Lua error.
//
// Users' edited copies of released rules call these functions too, so the names in variants/released/ must stay.

#include <LuaSF/Checks/Arithmetic.hpp>
#include <LuaSF/Checks/Audio.hpp>
#include <LuaSF/Checks/Descriptors.hpp>
#include <LuaSF/Checks/Graphics.hpp>
#include <LuaSF/Checks/Network.hpp>
#include <LuaSF/Checks/PlaybackDevice.hpp>
#include <LuaSF/Checks/SharedShaders.hpp>
#include <LuaSF/Checks/Sizes.hpp>
#include <LuaSF/Checks/StateCache.hpp>
#include <LuaSF/Checks/Window.hpp>
