// A solution of 60 lines to make mutants of: several classic figures of a list.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;

const ll MOD = 1000000007;

ll inversions(const vector<ll>& values) {
    vector<ll> sorted = values;
    sort(sorted.begin(), sorted.end());
    sorted.erase(unique(sorted.begin(), sorted.end()), sorted.end());
    vector<int> tree(sorted.size() + 1);
    ll total = 0;
    for (int at = (int)values.size() - 1; at >= 0; at--) {
        int rank = lower_bound(sorted.begin(), sorted.end(), values[at]) - sorted.begin();
        for (int below = rank; below > 0; below &= below - 1) total += tree[below];
        for (int above = rank + 1; above < (int)tree.size(); above += above & -above) tree[above]++;
    }
    return total;
}

int main() {
    int n;
    cin >> n;
    vector<ll> values(n);
    for (auto& value : values) cin >> value;
    vector<int> rising(n + 1, 1), ways(n + 1, 1);
    for (int end = 1; end < n; end++) {
        for (int start = 0; start < end; start++) {
            if (values[start] < values[end] && rising[start] + 1 > rising[end]) {
                rising[end] = rising[start] + 1;
            }
            if (values[start] <= values[end] || abs(values[start] - values[end]) > 500) {
                ways[end] = (ways[end] + ways[start]) % MOD;
            }
        }
    }
    ll best = LLONG_MIN, ending = 0, peaks = 0, water = 0;
    vector<ll> left(n + 1, LLONG_MIN), right(n + 2, LLONG_MIN);
    for (int at = 0; at < n; at++) {
        ending = max(values[at], ending + values[at]);
        best = max(best, ending);
        left[at + 1] = max(left[at], values[at]);
        right[n - at - 1] = max(right[n - at], values[n - at - 1]);
        if (at > 0 && at + 1 < n && values[at - 1] < values[at] && values[at] >= values[at + 1]) {
            peaks++;
        }
    }
    ll hash = 0;
    for (int at = 0; at < n; at++) {
        water += min(left[at + 1], right[at]) - values[at];
        if (values[at] > 0 && values[at] < 900 && (at == 0 || values[at - 1] != values[at])) {
            hash = (hash * 131 + values[at]) % MOD;
        }
    }
    int longest = *max_element(rising.begin(), rising.end());
    cout << inversions(values) << ' ' << longest << ' ' << ways[n - 1] << ' ' << best << ' ' << peaks << ' '
         << water << ' ' << hash << '\n';
}
