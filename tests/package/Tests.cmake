# What each script of tests/runtime needs. None needs a sound card: those that play use SFML's null device.
package_test(sfml/audio sfml/network sfml/operators sfml/packets sfml/streams sfml/vectors)
package_test(safety/sockets safety/sounds)
package_test(callbacks/scripts/network HOSTED)
package_test(sfml/stub ARGS "${stub}")
package_test(sfml/http ARGS ${run} "${scripts}/sfml/http_server.lua")
package_test(callbacks/scripts/isolated ARGS "${scripts}/callbacks/scripts/isolated_effect.lua")

package_test(sfml/conversions sfml/names NEEDS opengl)
package_test(safety/finalizers NEEDS opengl font ARGS "${font}")

# These draw, and read the pixels back. OpenGL 1.1 cannot draw off the screen.
package_test(sfml/batches sfml/drawing sfml/images NEEDS shaders)
package_test(safety/coroutines safety/lifetimes safety/limits safety/memory safety/references NEEDS shaders font ARGS "${font}")
package_test(callbacks/scripts/glyphs HOSTED NEEDS shaders dejavu ARGS "${font}")
package_test(callbacks/scripts/drawables callbacks/scripts/streams HOSTED NEEDS shaders dejavu upstream ARGS "${font}")
package_test(sfml/game NEEDS shaders font ARGS "${root}/examples/game" "${font}")
package_test(sfml/tour NEEDS shaders dejavu upstream ARGS "${root}/examples/tour" "${font}")
package_test(sfml/text NEEDS shaders dejavu ARGS "${font}")
package_test(sfml/errors sfml/shaders sfml/spellings safety/extensions safety/shaders NEEDS shaders upstream)
package_test(sfml/samples NEEDS shaders upstream DIRECTORY "${root}" ARGS
    README.md docs/games.md docs/lua.md docs/additions.md docs/callbacks.md docs/scripting.md docs/migrating.md)

package_test(sfml/events NEEDS shaders pointer)
package_test(safety/windows NEEDS shaders x11-or-win32)

package_test(safety/descriptors safety/headless safety/recorder safety/soundless NEEDS set-up)
