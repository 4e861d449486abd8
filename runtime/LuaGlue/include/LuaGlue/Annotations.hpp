#pragma once

// Marks that `luasf bind` reads. In a normal compile they are empty.
//
// A mark goes at the start of a function, a variable or a parameter, after `class`, `struct` or `enum class`, and after
// the name in `using Name = ...`.

#if defined(LUAGLUE_GENERATING)
#define LUAGLUE_MARK(text) [[clang::annotate("luaglue " text)]]
#else
#define LUAGLUE_MARK(text)
#endif

/// Binds a class with its public members, an enum, a function, a variable, or the template instance that an alias
/// names.
#define LUAGLUE_BIND LUAGLUE_MARK("bind")
/// Leaves a declaration out.
#define LUAGLUE_SKIP LUAGLUE_MARK("skip")
/// Gives a declaration another name in Lua.
#define LUAGLUE_NAME(name) LUAGLUE_MARK("name " name)
/// On a class `X`: adds the class `LuaX`, whose virtual functions a script implements.
#define LUAGLUE_IMPLEMENT LUAGLUE_MARK("implement")
/// On a method, or on a class for all its methods: it frees and moves nothing that a script may have a reference to.
#define LUAGLUE_STABLE LUAGLUE_MARK("stable")
/// Says anything that a rules file can, such as LUAGLUE_RULE("requires: index < self.size()").
#define LUAGLUE_RULE(yaml) LUAGLUE_MARK("rule " yaml)

// On a parameter.

/// The argument is kept after the call, beside those of earlier calls.
#define LUAGLUE_RETAIN LUAGLUE_MARK("retain")
/// The argument is kept in place of the last one that was kept under this name.
#define LUAGLUE_RETAIN_AS(slot) LUAGLUE_MARK("retain " slot)
/// The argument, which LUAGLUE_RETAIN kept, is no longer used.
#define LUAGLUE_RELEASE LUAGLUE_MARK("release")
/// The argument is used only during the call.
#define LUAGLUE_BORROW LUAGLUE_MARK("borrow")
/// The argument may be nil.
#define LUAGLUE_NULLABLE LUAGLUE_MARK("nullable")
/// The call only writes it, and Lua gets it as a result.
#define LUAGLUE_OUT LUAGLUE_MARK("out")
