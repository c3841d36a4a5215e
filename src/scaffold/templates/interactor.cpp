// Called as `interactor INPUT LOG ANSWER`, with stdin and stdout connected to the solution.
// Exit code 0 accepts and 1 rejects, with the reason on stderr. A checker, if there is one, then judges LOG.

#include <fstream>
#include <iomanip>
#include <iostream>
#include <string>

int reject(const std::string& reason) {
    std::cerr << reason << '\n';
    return 1;
}

int main(int /*argc*/, char** argv) {
    long long a = 0;
    long long b = 0;
    std::ifstream(argv[1]) >> a >> b;
    std::cout << a << ' ' << b << '\n' << std::flush;

    // The reply may be anything, or may never come.
    std::string reply;
    if (!(std::cin >> std::setw(40) >> reply)) return reject("the solution ended too early");
    if (reply != std::to_string(a + b)) return reject("expected " + std::to_string(a + b) + ", got " + reply);
    std::ofstream(argv[2]) << reply;
}
