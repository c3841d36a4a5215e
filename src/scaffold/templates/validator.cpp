// Reads an input on stdin. Exit code 0 means that it is valid. JUDGE_GROUP names the test's group.
// With `--constraints_file PATH` it reports which bounds the input reaches, for `judge verify`.

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <string>

// For each variable, its lines of the report: at most one for each bound, and one for neither.
std::map<std::string, std::map<int, std::string>> report;

[[noreturn]] void reject(const std::string& reason) {
    std::cerr << reason << '\n';
    std::exit(1);
}

// An integer with no plus sign and no leading zeros, and then exactly the character `end`.
long long number(const std::string& name, long long low, long long high, char end) {
    std::string token;
    if (!std::getline(std::cin, token, end) || std::cin.eof()) reject("a number or its separator is missing");

    const long long value = std::strtoll(token.c_str(), nullptr, 10);
    if (std::to_string(value) != token || value < low || value > high) {
        reject(name + ": \"" + token.substr(0, 40) + "\" is not an integer from " + std::to_string(low) + " to " +
               std::to_string(high));
    }
    const bool at_low = value == low, at_high = value == high;
    const auto [entry, is_new] = report[name].try_emplace(static_cast<int>(at_low) + (2 * static_cast<int>(at_high)));
    if (is_new) {
        entry->second = name + ' ' + name + (at_low ? " 1" : " 0") + (at_high ? " 1 " : " 0 ") + token + ' ' + token + ' ' +
                        std::to_string(low) + ' ' + std::to_string(high) + '\n';
    }
    return value;
}

int main(int argc, char** argv) {
    number("a", -1'000'000'000, 1'000'000'000, ' ');
    number("b", -1'000'000'000, 1'000'000'000, '\n');

    if (std::cin.peek() != EOF) reject("the input goes on after its end");

    if (argc > 2 && std::string(argv[argc - 2]) == "--constraints_file") {
        std::ofstream file(argv[argc - 1]);
        for (const auto& [name, lines] : report) {
            for (const auto& [reached, line] : lines) file << line;
        }
    }
}
