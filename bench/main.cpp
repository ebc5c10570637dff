#include <cstdio>
#include <exception>
#include <string_view>

#include "cases.hpp"
#include "core/files.hpp"
#include "ratios.hpp"

/// Takes Google Benchmark's flags, or `ratios RUN.json [EARLIER.json]`. scripts/bench does one and then the
/// other.
int main(int argc, char** argv) {
    using namespace gt::bench;
    try {
        if ((argc == 3 || argc == 4) && std::string_view(argv[1]) == "ratios") {
            print_ratios(gt::path_from_utf8(argv[2]), gt::path_from_utf8(argc == 4 ? argv[3] : ""));
            return 0;
        }
        benchmark::Initialize(&argc, argv);
        if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
        register_kernel_cases();
        register_frame_cases();
        register_scaling_cases();
        register_process_cases();
        register_compile_cases();
        benchmark::RunSpecifiedBenchmarks();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
