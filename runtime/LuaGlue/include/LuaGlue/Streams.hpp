#pragma once

// Stream parameters: a script passes a string for a `std::istream`, and gets a string back for a `std::ostream`.

#include <sstream>
#include <string>

namespace lua_glue {

/// An input stream over a copy of `text`. `get()` returns it as an lvalue, so a temporary can be passed to a
/// `std::istream&` parameter.
class InputStream {
public:
    explicit InputStream(const std::string& text) : stream_(text) {}

    std::istream& get() { return stream_; }

private:
    std::istringstream stream_;
};

}  // namespace lua_glue
