#pragma once

// What SFML's rules call. A `require` function throws an error for the script if its precondition does not hold.

#include <LuaSF/Checks/Arithmetic.hpp>
#include <LuaSF/Checks/Audio.hpp>
#include <LuaSF/Checks/Descriptors.hpp>
#include <LuaSF/Checks/Graphics.hpp>
#include <LuaSF/Checks/Network.hpp>
#include <LuaSF/Checks/Sizes.hpp>
#include <LuaSF/Checks/Window.hpp>
