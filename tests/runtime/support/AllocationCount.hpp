#pragma once

#include <cstddef>

namespace check {

/// How often this thread has called operator new; under a sanitizer, malloc too. Link AllocationCount.cpp.
std::size_t allocationCount() noexcept;

}  // namespace check
