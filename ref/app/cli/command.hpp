#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/cli/context.hpp"
#include "image/image.hpp"
#include "judge/verdict.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own.
class App;
class Option;
}  // namespace CLI

namespace gt::cli {

/// The program's exit status. InputError ends it with bad_input, and DeviceError with no_device.
enum class Status { good = 0, differs = 1, bad_input = 2, no_device = 3 };

/// How every command that judges ends. Only a pass is good, and judge/under_test.hpp says when there can be
/// none: work that was not judged is inconclusive.
constexpr Status status_of(Verdict verdict) {
    return verdict == Verdict::pass ? Status::good : Status::differs;
}

class Argument {
public:
    explicit Argument(CLI::Option* option) : option_(option) {}

    Argument required();

    /// The word that stands for the value in --help, such as "DIR".
    Argument value_name(const std::string& name);

    /// Accepts only these words, in any letter case, and stores them as spelt here.
    Argument one_of(const std::vector<std::string>& words);

    /// Accepts only numbers from `least` to `most`, and so no NaN.
    Argument range(double least, double most);

private:
    CLI::Option* option_;
};

/// What a command takes. "--name" is an option and "NAME" a positional argument. A target keeps its value
/// when the argument is absent. An option whose target is a list may be repeated.
class Arguments {
public:
    explicit Arguments(CLI::App& app) : app_(&app) {}

    void summary(const std::string& text);

    /// For --help: what follows the program's name.
    void example(const std::string& line);

    Argument flag(const std::string& name, bool& target, const std::string& help);
    Argument add(const std::string& name, int& target, const std::string& help);
    Argument add(const std::string& name, double& target, const std::string& help);
    Argument add(const std::string& name, std::optional<double>& target, const std::string& help);
    Argument add(const std::string& name, std::string& target, const std::string& help);
    Argument add(const std::string& name, std::vector<std::string>& target, const std::string& help);
    Argument add(const std::string& name, std::filesystem::path& target, const std::string& help);
    Argument add(const std::string& name, std::vector<std::filesystem::path>& target,
                 const std::string& help);

    /// Written X,Y.
    Argument add(const std::string& name, Pixel& target, const std::string& help);

    /// Calls `read` with the value. It may throw InputError.
    Argument custom(const std::string& name, const std::function<void(const std::string&)>& read,
                    const std::string& help);

private:
    Argument list(const std::string& name, const std::function<void(const std::string&)>& read,
                  const std::string& help);

    CLI::App* app_;
};

/// commands/NAME.cpp derives from this and defines `std::unique_ptr<Command> NAME_command()` in gt::cli.
/// The build finds the file; nothing else has to change.
class Command {
public:
    virtual ~Command() = default;
    virtual void declare(Arguments& arguments) = 0;
    virtual Status run(Context& context) = 0;

    /// Removes the results that an earlier run left where this one will write, so that they cannot pass for
    /// its own if it ends early. Called before `run`, and also after a mistake in the arguments.
    virtual void withdraw_results() const {}

    /// If so, Ctrl-C is its usual end and no error.
    virtual bool runs_until_stopped() const { return false; }
};

}  // namespace gt::cli
