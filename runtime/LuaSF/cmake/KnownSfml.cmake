# The sources of SFML that are known to compile faster in some way, and where that was seen. Any other is built plainly.
# `cmake --log-level=VERBOSE` prints a source's digest. SfmlShortcuts.cmake has the functions.

# SFML 3.1.0
if(digest STREQUAL "7a5809badebbacd3af8ce0563fa15982382b8c7eb6341bc910b6647110b8dc6e" AND NOT SFML_USE_DRM AND NOT SFML_OPENGL_ES)
    if(system MATCHES "^Windows-(Clang|MSVC)$")
        # These hold the implementation of a header-only library, or set a macro that changes one.
        luasf_join_sfml(BY_FOLDER EXCEPT
            Audio/Miniaudio Audio/SoundFileReaderMp3 Graphics/GLExtensions Graphics/Image System/String
            Window/Win32/VulkanImplWin32 Window/Win32/WglContext)
    elseif(system MATCHES "^Linux-(GNU|Clang)$")
        luasf_silence_sfml()
        # SFML asks cpp-unicodelib only for the boundaries in a text, and not for case or normal forms.
        luasf_omit_sfml_tables(System cpp-unicodelib/unicodelib.h)

        # A shared SFML exports none of the libraries that it bundles. If their functions are static, the compiler skips
        # those that SFML never calls.
        set(static_audio "")
        if(LUASF_BUILD_SHARED_SFML)
            set(static_audio MA_API=static DRMP3_API=static)
            luasf_compile_sfml(Graphics/Image -DSTB_IMAGE_STATIC -DSTB_IMAGE_WRITE_STATIC)
        endif()
        luasf_join_sfml(DEFINE ${static_audio}
            # The first two have options of their own, and the third repeats a private name of its neighbours.
            EXCEPT Graphics/GLExtensions Graphics/Image Window/Unix/WindowImplX11
            # These hold the implementation of a header-only library, or set a macro that changes one.
            LAST Audio/Miniaudio Audio/SoundFileReaderMp3 Window/Unix/GlxContext Window/Unix/VulkanImplX11)

        foreach(name IN ITEMS Audio Graphics System)
            luasf_compile_sfml(${name} ${luasf_optimize_loops})
        endforeach()
        # Blending pixels is slower at any lower level.
        luasf_compile_sfml(Graphics/Image ${luasf_optimize_fully})
        # These spend their time in the operating system and its drivers.
        foreach(name IN ITEMS Graphics/GLExtensions Network Window)
            luasf_compile_sfml(${name} ${luasf_optimize_lightly})
        endforeach()
    endif()
endif()
