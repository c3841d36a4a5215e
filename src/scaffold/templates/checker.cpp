// Called as `checker INPUT OUTPUT ANSWER`. Exit code 0 accepts and 1 rejects, with the reason on stderr.
// The output may hold anything at all, and must never make this crash.

#include <fstream>
#include <iostream>
#include <string>

int reject(const std::string& reason) {
    std::cerr << reason << '\n';
    return 1;
}

int main(int /*argc*/, char** argv) {
    std::ifstream output(argv[2]);
    std::ifstream answer(argv[3]);

    std::string got;
    for (std::string wanted; answer >> wanted;) {
        if (!(output >> got)) return reject("the output ends early");
        if (got != wanted) return reject("expected " + wanted + ", got " + got.substr(0, 40));
    }

    if (output >> got) return reject("the output goes on after its end");
}
