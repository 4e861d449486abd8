# shellcheck shell=bash
# The tests of threads and callbacks, under ThreadSanitizer.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

# The other topics hand objects to the audio thread through atomics inside SFML, which is not instrumented, or raise so many
# Lua errors that they overflow the sanitizer's own record of the call stack.
topics='callbacks;host;lifecycle;runner'
configure_tests "$work/thread" "$sysroot" -DLUASF_SANITIZE=thread -DLUASF_TEST_TOPICS="$topics" -DCMAKE_{C,CXX}_FLAGS=-g1
run_tests "$work/thread"
