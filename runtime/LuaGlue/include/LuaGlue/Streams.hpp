#pragma once

// A script gives the text of a `std::istream` parameter, and gets that of a `std::ostream` parameter.

#include <sstream>
#include <string>

namespace lua_glue {

/// A temporary stream, as the lvalue that a parameter needs.
class InputStream {
public:
    explicit InputStream(const std::string& text) : stream_(text) {}

    std::istream& get() { return stream_; }

private:
    std::istringstream stream_;
};

}  // namespace lua_glue
