//! C++ headers in; Lua bindings, an editor stub and manifests out.
