// Called as `generator SEED SIZE`, with SIZE from 1 to 100. The same arguments must give the same bytes.

#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <string>

int main(int /*argc*/, char** argv) {
    std::mt19937_64 random(std::stoull(argv[1]));
    const int size = std::stoi(argv[2]);
    // Both ends are included. The standard's distributions differ from one compiler to another.
    const auto between = [&](long long low, long long high) {
        return low + static_cast<long long>(random() % (high - low + 1));
    };

    // The numbers grow with SIZE, up to 10^9.
    const auto bound = static_cast<long long>(std::pow(10.0, 9.0 * std::min(size, 100) / 100));

    const long long a = between(-bound, bound);
    const long long b = between(-bound, bound);
    std::cout << a << ' ' << b << '\n';
}
