//! A solution of 60 lines to make mutants of: several classic figures of a list.

const MOD: i64 = 1_000_000_007;

fn inversions(values: &[i64]) -> i64 {
    let mut sorted = values.to_vec();
    sorted.sort();
    sorted.dedup();
    let (mut tree, mut total) = (vec![0; sorted.len() + 1], 0);
    for value in values.iter().rev() {
        let rank = sorted.partition_point(|other| other < value);
        let (mut below, mut above) = (rank, rank + 1);
        while below > 0 {
            total += tree[below];
            below &= below - 1;
        }
        while above < tree.len() {
            tree[above] += 1;
            above += above & above.wrapping_neg();
        }
    }
    total
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let values: Vec<i64> = input.split_whitespace().skip(1).flat_map(str::parse).collect();
    let n = values.len();
    let (mut rising, mut ways) = (vec![1; n + 1], vec![1; n + 1]);
    for end in 1..n {
        for start in 0..end {
            if values[start] < values[end] && rising[start] + 1 > rising[end] {
                rising[end] = rising[start] + 1;
            }
            if values[start] <= values[end] || (values[start] - values[end]).abs() > 500 {
                ways[end] = (ways[end] + ways[start]) % MOD;
            }
        }
    }
    let (mut best, mut ending, mut peaks, mut water) = (i64::MIN, 0, 0, 0);
    let (mut left, mut right) = (vec![i64::MIN; n + 1], vec![i64::MIN; n + 2]);
    for at in 0..n {
        ending = values[at].max(ending + values[at]);
        best = best.max(ending);
        left[at + 1] = left[at].max(values[at]);
        right[n - at - 1] = right[n - at].max(values[n - at - 1]);
        if at > 0 && at + 1 < n && values[at - 1] < values[at] && values[at] >= values[at + 1] {
            peaks += 1;
        }
    }
    let mut hash = 0;
    for at in 0..n {
        water += left[at + 1].min(right[at]) - values[at];
        if values[at] > 0 && values[at] < 900 && (at == 0 || values[at - 1] != values[at]) {
            hash = (hash * 131 + values[at]) % MOD;
        }
    }
    let longest = rising.iter().max().unwrap();
    println!("{} {longest} {} {best} {peaks} {water} {hash}", inversions(&values), ways[n - 1]);
}
