# shellcheck shell=bash
# The commands of docs/speed.md, cut to one run of one benchmark of each kind. No figure is judged.
# shellcheck source=ci/stage.sh
source "$(dirname "$0")/../stage.sh"

enter_clone "$work/benchmarks"
bench/run.sh() { command bench/run.sh --runs 1 "$@" registration bind; }
run_sample docs/speed.md 'bench/run.sh' >figures.md
expect LuaSF_register cat figures.md
expect "| 1000 |" cat figures.md
