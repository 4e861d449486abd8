#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <string_view>

#include "Harness.hpp"

namespace {

struct Benchmark {
    const char* name;
    void (*run)(const bench::Options&);
};

constexpr std::array benchmarks{
    Benchmark{"workloads", bench::runWorkloads}, Benchmark{"components", bench::runComponents},
    Benchmark{"features", bench::runFeatures},   Benchmark{"tables", bench::runTables},
    Benchmark{"sweep", bench::runSweep},         Benchmark{"registration", bench::runRegistration},
    Benchmark{"effect", bench::runEffect},       Benchmark{"values", bench::runValues},
};

int usage() {
    std::fprintf(stderr, "usage: bench/run.sh [--runs N] [BENCHMARK...]\nbenchmarks:");
    for (const Benchmark& benchmark : benchmarks) std::fprintf(stderr, " %s", benchmark.name);
    std::fprintf(stderr, "\n");
    return 2;
}

bool parsePositive(const char* text, int& number) {
    const char* end = text + std::strlen(text);
    const auto result = std::from_chars(text, end, number);
    return result.ec == std::errc() && result.ptr == end && number > 0;
}

}  // namespace

int main(int argc, char** argv) {
    bench::Options options;
    std::vector<Benchmark> chosen;
    for (int index = 1; index < argc; ++index) {
        const std::string_view word = argv[index];
        if (const auto* named = std::ranges::find(benchmarks, word, &Benchmark::name); named != benchmarks.end()) {
            chosen.push_back(*named);
        } else if (word == "--runs" && index + 1 < argc && parsePositive(argv[index + 1], options.runs)) {
            ++index;
        } else {
            return usage();
        }
    }
    if (chosen.empty()) chosen.assign(benchmarks.begin(), benchmarks.end());

    try {
        std::printf("%s. Least CPU time of %d interleaved runs.\n", LUA_RELEASE, options.runs);
        for (const Benchmark& benchmark : chosen) {
            std::printf("\n## %s\n\n", benchmark.name);
            benchmark.run(options);
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
