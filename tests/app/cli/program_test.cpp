#include "app/cli/program_test.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "core/files.hpp"

#ifdef __linux__
#include <linux/capability.h>
#include <sys/prctl.h>
#endif

namespace gt::test {

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
    return stream << "status " << outcome.status << "\n" << outcome.out << outcome.err;
}

pid_t ProgramTest::start(Words words, const Conditions& conditions) const {
    words.insert(words.begin(), (build_folder() / "groundtruth").string());
    std::vector<char*> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
    const std::string out = streams_ / "out";
    const std::string err = streams_ / "err";

    const pid_t process = fork();
    if (process < 0) throw std::system_error(errno, std::generic_category(), "fork");
    if (process > 0) return process;
    dup2(creat(out.c_str(), 0600), STDOUT_FILENO);
    dup2(creat(err.c_str(), 0600), STDERR_FILENO);
    if (std::array<int, 2> ends{}; conditions.closed_pipe && pipe(ends.data()) == 0) {
        close(ends[0]);
        dup2(ends[1], STDOUT_FILENO);
        std::signal(SIGPIPE, SIG_DFL);
    }
    const rlimit limit{conditions.file_bytes, conditions.file_bytes};
    if (conditions.file_bytes != RLIM_INFINITY) setrlimit(RLIMIT_FSIZE, &limit);
#ifdef __linux__
    if (conditions.obey_permissions) prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0);
#endif
    if (chdir(folder_.path().c_str()) == 0) execv(argv[0], argv.data());
    _exit(127);
}

Outcome ProgramTest::finish(pid_t process) const {
    int status = 0;
    waitpid(process, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_text(streams_ / "out"),
            read_text(streams_ / "err")};
}

ProgramTest::Words ProgramTest::files_in(const std::string& name) const {
    Words files;
    std::error_code absent;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path(name), absent)) {
        if (entry.is_regular_file()) files.push_back(entry.path().lexically_relative(path(name)));
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace gt::test
