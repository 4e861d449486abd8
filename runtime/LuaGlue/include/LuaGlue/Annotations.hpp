#pragma once

// Annotations that tell `luasf bind` what to bind and how. In a normal compile they expand to nothing.
//
// An annotation goes at the start of a function, a variable or a parameter, after `class`, `struct` or `enum class`,
// and after the name in `using Name = ...`.

#if defined(LUAGLUE_GENERATING)
#define LUAGLUE_MARK(text) [[clang::annotate("luaglue " text)]]
#else
#define LUAGLUE_MARK(text)
#endif

/// Binds a class with its public members, an enum, a function, a variable, or the template instance that an alias
/// names.
#define LUAGLUE_BIND LUAGLUE_MARK("bind")
/// Leaves a declaration out of the bindings.
#define LUAGLUE_SKIP LUAGLUE_MARK("skip")
/// Gives a declaration another name in Lua.
#define LUAGLUE_NAME(name) LUAGLUE_MARK("name " name)
/// On a class `X`: adds the class `LuaX`, whose virtual functions a script implements.
#define LUAGLUE_IMPLEMENT LUAGLUE_MARK("implement")
/// On a method, or on a class for all its methods: a call frees and moves nothing that a script may have a reference
/// to, so it invalidates no references.
#define LUAGLUE_STABLE LUAGLUE_MARK("stable")
/// Applies any rule of a rules file to the declaration, such as LUAGLUE_RULE("requires: index < self.size()").
#define LUAGLUE_RULE(yaml) LUAGLUE_MARK("rule " yaml)

// Annotations for parameters.

/// The function stores a pointer to the argument. The argument is kept alive, along with those of earlier calls.
#define LUAGLUE_RETAIN LUAGLUE_MARK("retain")
/// The function stores a pointer to the argument. The argument is kept alive until another is retained under `slot`.
#define LUAGLUE_RETAIN_AS(slot) LUAGLUE_MARK("retain " slot)
/// The function drops its pointer to the argument, which LUAGLUE_RETAIN then stops keeping alive.
#define LUAGLUE_RELEASE LUAGLUE_MARK("release")
/// The argument is used only during the call.
#define LUAGLUE_BORROW LUAGLUE_MARK("borrow")
/// The argument may be nil.
#define LUAGLUE_NULLABLE LUAGLUE_MARK("nullable")
/// The parameter is an output: the script does not pass it, and gets its value as a result.
#define LUAGLUE_OUT LUAGLUE_MARK("out")
