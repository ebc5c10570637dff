// The one file that includes CLI11, which is slow to compile.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "app/cli/parse.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/output_guard.hpp"
#include "core/text.hpp"
#include "core/typo.hpp"

namespace gt::cli {
namespace {

/// Unlike CLI11's own conversion, this reads 010 as ten and takes no notice of the locale.
template <class Number>
bool read_number(std::string_view text, Number& number) {
    while (text.starts_with(' ') || text.starts_with('+')) text.remove_prefix(1);
    while (text.ends_with(' ')) text.remove_suffix(1);
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size();
}

template <class Number>
Number number_of(const std::string& name, const std::string& text) {
    Number number{};
    if (read_number(text, number)) return number;
    throw InputError(fmt::format("{} is '{}'; it must be {}", name, text,
                                 std::is_integral_v<Number> ? "a whole number" : "a number, such as 0.25"));
}

std::filesystem::path path_of(const std::string& name, const std::string& text) {
    if (text.empty()) throw InputError(fmt::format("{} is empty; it must be a path", name));
    if (!name.starts_with('-')) note_input(path_from_utf8(text));  // Before earlier results are withdrawn.
    // In the commands that we print, a leading dash would make it an option.
    return path_from_utf8(text.starts_with('-') ? "./" + text : text);
}

void add_common_flags(CLI::App& app, Context& context) {
    app.option_defaults()->group("Common options");
    Arguments arguments(app);
    arguments.flag("--json", context.json, "Print one JSON object in place of text");
    arguments.add("--threads", context.threads, "Use at most N threads (default: one a core)").range(1, 4096);
    arguments
        .custom(
            "--simd", [&context](const std::string& word) { context.simd = word == "on"; },
            "Shade with SIMD (the default) or without; the bits are the same")
        .one_of({"on", "off"});
    arguments.add("--set", context.overrides, "Override a scene key, as in camera.size=[1920,1080]")
        .value_name("KEY=VALUE");
    arguments.add("--game", context.game_data, "A game folder, .scd or .nx2 to find a map's textures in");
}

/// After a mistake, reads all the other arguments that can be read.
void read_what_remains(CLI::App& command) {
    for (CLI::Option* option : command.get_options()) {
        if (option->count() == 0 || option->get_callback_run()) continue;
        try {
            option->run_callback();
        } catch (const std::exception&) {
            continue;  // Only the first mistake is reported.
        }
    }
}

std::string stray_word_advice(const CLI::App& command, const std::string& word) {
    if (!word.starts_with('-'))
        return fmt::format("'{}' is one word too many; put quotes around a value that holds a space", word);
    std::vector<std::string> options;
    for (const CLI::Option* option : command.get_options()) {
        if (option->nonpositional()) options.push_back(option->get_name());
    }
    const std::string typed = word.substr(0, word.find('='));
    const std::vector<std::string_view> known(options.begin(), options.end());
    const std::string_view likely = likely_word(typed, known);
    return fmt::format(
        "{} has no option {}{}", command.get_name(), typed,
        likely.empty() ? "; it takes " + word_list(options) : fmt::format("; did you mean {}?", likely));
}

/// In place of CLI11's words, which start with the argument's name.
std::string usage_advice(const CLI::App& command, const CLI::ParseError& error) {
    // A misspelt option also leaves a required one absent, so it is named first.
    for (const std::string& word : command.remaining()) {
        if (word != "--") return stray_word_advice(command, word);
    }
    std::string said = error.what();
    const CLI::Option* option = command.get_option_no_throw(said.substr(0, said.find_first_of(": ")));
    if (option == nullptr) return said;
    if (dynamic_cast<const CLI::RequiredError*>(&error) != nullptr) {
        const std::string footer = command.get_footer();
        std::string_view examples = footer;
        take_line(examples);
        return fmt::format("{}, as in `{}`", said, trimmed(take_line(examples)));
    }
    if (dynamic_cast<const CLI::ArgumentMismatch*>(&error) == nullptr) return said;
    if (option->count() > 1) return option->get_name() + " is given more than once; keep one";
    return fmt::format("{0} needs a value, as in {0} {1}", option->get_name(), option->get_type_name());
}

[[noreturn]] void refuse_usage(const CLI::App& app, const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    const std::vector<std::string> words = app.remaining();
    if (!chosen.empty()) {
        throw InputError(fmt::format("{}\n  see 'groundtruth {} --help'",
                                     usage_advice(words.empty() ? *chosen[0] : app, error),
                                     chosen[0]->get_name()));
    }
    if (words.empty())
        throw InputError(
            "give a command; 'groundtruth init DIR --shader FILE' is a start, and 'groundtruth --help' lists "
            "them");
    if (words[0].starts_with('-'))
        throw InputError(stray_word_advice(app, words[0]) + "\n  see 'groundtruth --help'");
    std::vector<std::string_view> names{"--version"};
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
    const std::string_view likely = likely_word(words[0], names);
    throw InputError(fmt::format("there is no command '{}'; {}'groundtruth --help' lists them", words[0],
                                 likely.empty() ? "" : fmt::format("did you mean '{}'? ", likely)));
}

/// `help check` stands for `check --help`.
std::vector<const char*> with_help_as_option(int argc, const char* const* argv) {
    std::vector<const char*> words(argv, argv + argc);
    if (argc > 1 && std::string_view(argv[1]) == "help") {
        words.erase(words.begin() + 1);
        words.push_back("--help");
    }
    return words;
}

}  // namespace

Argument Argument::required() { return Argument(option_->required()); }

Argument Argument::value_name(const std::string& name) { return Argument(option_->type_name(name)); }

Argument Argument::one_of(const std::vector<std::string>& words) {
    const auto choose = [words](std::string& text) {
        for (const std::string& word : words) {
            if (lower_case(word) != lower_case(text)) continue;
            text = word;
            return std::string();
        }
        return fmt::format("'{}' is not one of {}", text, CLI::detail::join(words, ", "));
    };
    return Argument(option_->transform(CLI::Validator(choose, ""))->type_name(CLI::detail::join(words, "|")));
}

Argument Argument::range(double least, double most) {
    return Argument(option_->check([least, most](const std::string& text) {
        double number = 0;
        if (read_number(text, number) && number >= least && number <= most) return std::string();
        return fmt::format("'{}' is not a number from {} to {}", text, least, most);
    }));
}

void Arguments::summary(const std::string& text) { app_->description(text); }

void Arguments::example(const std::string& line) {
    const std::string before = app_->get_footer();
    app_->footer(fmt::format("{}\n  groundtruth {}", before.empty() ? "Example:" : before, line));
}

Argument Arguments::flag(const std::string& name, bool& target, const std::string& help) {
    return Argument(app_->add_flag_callback(
        name, [&target] { target = true; }, help));
}

Argument Arguments::custom(const std::string& name, const std::function<void(const std::string&)>& read,
                           const std::string& help) {
    const CLI::callback_t read_each = [read](const CLI::results_t& values) {
        for (const std::string& value : values) read(value);
        return true;
    };
    return Argument(app_->add_option(name, read_each, help)->type_name("TEXT"));
}

Argument Arguments::list(const std::string& name, const std::function<void(const std::string&)>& read,
                         const std::string& help) {
    const Argument argument = custom(name, read, help);
    CLI::Option* option = app_->get_option(name)->take_all();
    if (option->get_positional()) option->expected(1, -1)->allow_extra_args();
    return argument;
}

Argument Arguments::add(const std::string& name, int& target, const std::string& help) {
    const auto read = [name, &target](const std::string& text) { target = number_of<int>(name, text); };
    return custom(name, read, help).value_name("N");
}

Argument Arguments::add(const std::string& name, double& target, const std::string& help) {
    const auto read = [name, &target](const std::string& text) { target = number_of<double>(name, text); };
    return custom(name, read, help).value_name("NUMBER");
}

Argument Arguments::add(const std::string& name, std::optional<double>& target, const std::string& help) {
    const auto read = [name, &target](const std::string& text) { target = number_of<double>(name, text); };
    return custom(name, read, help).value_name("NUMBER");
}

Argument Arguments::add(const std::string& name, std::string& target, const std::string& help) {
    const auto read = [&target](const std::string& text) { target = text; };
    return custom(name, read, help);
}

Argument Arguments::add(const std::string& name, std::vector<std::string>& target, const std::string& help) {
    const auto read = [&target](const std::string& text) { target.push_back(text); };
    return list(name, read, help);
}

Argument Arguments::add(const std::string& name, std::filesystem::path& target, const std::string& help) {
    const auto read = [name, &target](const std::string& text) { target = path_of(name, text); };
    return custom(name, read, help).value_name("PATH");
}

Argument Arguments::add(const std::string& name, std::vector<std::filesystem::path>& target,
                        const std::string& help) {
    const auto read = [name, &target](const std::string& text) { target.push_back(path_of(name, text)); };
    return list(name, read, help).value_name("PATH");
}

Argument Arguments::add(const std::string& name, Pixel& target, const std::string& help) {
    const auto read = [name, &target](std::string_view text) {
        const std::size_t comma = text.find(',');
        if (comma == std::string_view::npos || !read_number(text.substr(0, comma), target.x) ||
            !read_number(text.substr(comma + 1), target.y)) {
            throw InputError(
                fmt::format("{} is '{}'; it must be a column and a row, as in 212,340", name, text));
        }
    };
    return custom(name, read, help).value_name("X,Y");
}

std::unique_ptr<Command> parse_command_line(int argc, const char* const* argv,
                                            const std::vector<CommandEntry>& entries, Context& context) {
    CLI::App app(
        "What each pixel of a terrain shader should be, whether a GPU capture is right, and why not.",
        "groundtruth");
    app.set_version_flag("--version", "groundtruth " GT_VERSION);
    app.require_subcommand(1);
    app.allow_windows_style_options(false);  // Or Windows takes /scenes/cliff.toml for an option.
    std::vector<std::unique_ptr<Command>> commands;
    for (const CommandEntry& entry : entries) {
        CLI::App* subcommand = app.add_subcommand(entry.name)->group("Commands");
        Arguments arguments(*subcommand);
        commands.push_back(entry.make());
        commands.back()->declare(arguments);
        add_common_flags(*subcommand, context);
    }
    add_common_flags(app, context);
    app.footer(
        "Example:\n  groundtruth init demo && groundtruth render demo --out out\n\n"
        "Exit status: 0 good; 1 differs, inconclusive, or a fault was found; 2 bad input or usage;\n"
        "3 no OpenGL device. 'groundtruth COMMAND --help' gives a command's options and an example.");

    const auto withdraw_results = [&] {
        for (std::size_t i = 0; i < entries.size(); ++i) {
            if (!app.got_subcommand(entries[i].name)) continue;
            read_what_remains(*app.get_subcommand(entries[i].name));
            commands[i]->withdraw_results();
        }
    };
    try {
        app.parse(argc, with_help_as_option(argc, argv).data());
    } catch (const CLI::Success& request) {
        app.exit(request);
        return nullptr;
    } catch (const CLI::ParseError& error) {
        withdraw_results();
        refuse_usage(app, error);
    } catch (const InputError&) {
        withdraw_results();
        throw;
    }
    withdraw_results();
    std::size_t chosen = 0;
    while (!app.got_subcommand(entries.at(chosen).name)) ++chosen;
    return std::move(commands[chosen]);
}

}  // namespace gt::cli
