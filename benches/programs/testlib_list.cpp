// With an argument this prints 200,000 random numbers, and without one it validates them.
#include "testlib.h"

int main(int argc, char* argv[]) {
    const int most = 200000;
    const int bound = 1000000000;
    if (argc > 1) {
        registerGen(argc, argv, 1);
        std::printf("%d\n", most);
        for (int index = 1; index <= most; index++) {
            std::printf("%d%c", rnd.next(-bound, bound), index < most ? ' ' : '\n');
        }
        return 0;
    }
    registerValidation(argc, argv);
    const int count = inf.readInt(1, most, "n");
    inf.readEoln();
    inf.readInts(count, -bound, bound, "a");
    inf.readEoln();
    inf.readEof();
}
