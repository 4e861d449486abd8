# shellcheck shell=bash
# The C++ and Lua tests, under ThreadSanitizer.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

configure_tests "$work/thread" "$sysroot" -DLUASF_SANITIZE=thread -DCMAKE_{C,CXX}_FLAGS=-g1
# The thousands of Lua errors that a fuzzer raises overflow ThreadSanitizer's own record of the call stack.
run_tests "$work/thread" --exclude-regex fuzz
