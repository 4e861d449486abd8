# shellcheck shell=bash
# The C++ and Lua tests, under AddressSanitizer and UndefinedBehaviorSanitizer.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

configure_tests "$work/address" "$sysroot" -DLUASF_SANITIZE=address,undefined -DCMAKE_{C,CXX}_FLAGS=-g1
run_tests "$work/address"
