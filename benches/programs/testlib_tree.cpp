// With an argument this prints a random tree of 200,000 vertices, and without one it validates that.
#include <numeric>

#include "testlib.h"

int main(int argc, char* argv[]) {
    const int most = 200000;
    if (argc > 1) {
        registerGen(argc, argv, 1);
        const std::vector<int> labels = rnd.perm(most, 1);
        std::vector<std::pair<int, int>> edges;
        for (int child = 1; child < most; child++) {
            edges.emplace_back(labels[rnd.next(child)], labels[child]);
            if (rnd.next(2) == 1) {
                std::swap(edges.back().first, edges.back().second);
            }
        }
        shuffle(edges.begin(), edges.end());
        std::printf("%d\n", most);
        for (const auto& [from, to] : edges) {
            std::printf("%d %d\n", from, to);
        }
        return 0;
    }
    registerValidation(argc, argv);
    const int count = inf.readInt(2, most, "n");
    inf.readEoln();
    std::vector<int> parents(count + 1);
    std::iota(parents.begin(), parents.end(), 0);
    const auto root = [&parents](int vertex) {
        while (parents[vertex] != vertex) {
            vertex = parents[vertex] = parents[parents[vertex]];
        }
        return vertex;
    };
    for (int edge = 1; edge < count; edge++) {
        const int from = root(inf.readInt(1, count, "u"));
        inf.readSpace();
        const int to = root(inf.readInt(1, count, "v"));
        inf.readEoln();
        ensure(from != to);
        parents[from] = to;
    }
    inf.readEof();
}
