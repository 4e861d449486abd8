# The sources of SFML that are known to compile faster in some way, and where that was seen. Any other is built plainly.
# `cmake --log-level=VERBOSE` prints a source's digest. SfmlShortcuts.cmake has the functions.

# SFML 3.1.0
if(digest STREQUAL "4fd705b00602623b35f77ab024c1be5b72c1970af370d507ce4becaf2aaab0b2")
    set(systems Linux-GNU Linux-Clang Windows-Clang Windows-MSVC)
    if(system IN_LIST systems AND NOT SFML_USE_DRM AND NOT SFML_OPENGL_ES)
        luasf_join_sfml(EXCEPT
            # These hold the implementation of a header-only library, or set a macro that changes one.
            Audio/Miniaudio Audio/SoundFileReaderMp3 Graphics/GLExtensions Graphics/Image System/String
            Window/Unix/GlxContext Window/Unix/VulkanImplX11 Window/Win32/VulkanImplWin32 Window/Win32/WglContext
            # This one repeats a private name of its neighbours.
            Window/Unix/WindowImplX11)
    endif()
    if(system STREQUAL "Linux-GNU")
        # Filling the Unicode tables at start-up is one function of 150 KB. Only that function reaches these limits.
        luasf_compile_sfml_file(System/String
            --param=sccvn-max-alias-queries-per-access=50 --param=dse-max-alias-queries-per-store=16
            --param=max-cse-insns=200 --param=max-cselib-memory-locations=50)
    endif()
endif()
