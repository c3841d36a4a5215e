// Called as `manager FROM_0 TO_0 [FROM_1 TO_1 …]`, with two named pipes for each process of the solution,
// and the test on stdin. It prints a score from 0 to 1, and its reason to stderr.

#include <fstream>
#include <iostream>

int main(int argc, char **argv) {
    long long a = 0, b = 0;
    std::cin >> a >> b;

    for (int first = 1; first + 1 < argc; first += 2) {
        std::ofstream to(argv[first + 1]);
        std::ifstream from(argv[first]);
        to << a << ' ' << b << std::endl;

        // The reply may be anything, or may never come.
        long long reply = 0;
        if (!(from >> reply) || reply != a + b) {
            std::cerr << "expected " << a + b << '\n';
            std::cout << "0\n";
            return 0;
        }
    }
    std::cout << "1\n";
}
