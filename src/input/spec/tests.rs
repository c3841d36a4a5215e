use std::path::Path;

use super::generate::Order;
use super::generate::shape::Shape;
use super::*;
use crate::input::shrink::Candidate;

const KINDS: &str = include_str!("../../../tests/fixtures/specs-1.txt");

fn seed() -> u64 {
    std::env::var("JUDGE_TEST_SEED").map_or(28, |seed| seed.parse().unwrap())
}

fn parsed(text: &str) -> Result<Spec, String> {
    Spec::parse(Path::new(FILE), text.into()).map_err(|error| error.to_string())
}

/// `;` parts the lines.
fn spec(lines: &str) -> Spec {
    parsed(&lines.replace(';', "\n")).unwrap_or_else(|error| panic!("{error}"))
}

fn kinds() -> impl Iterator<Item = (&'static str, Spec)> {
    KINDS
        .split("---\n")
        .map(|text| (text.lines().next().unwrap(), parsed(text).unwrap_or_else(|error| panic!("{error}"))))
}

fn made(spec: &Spec, shape: &str, size: u64) -> String {
    let order = Order { seed: 1, size: Some(size), shape: shape.parse().unwrap() };
    String::from_utf8(spec.generate(order, &[]).unwrap().input).unwrap()
}

#[test]
fn a_fault_is_shown_at_its_place_with_a_remedy() {
    for (lines, place, words) in [
        ("n;where;1 <= m <= 5", "3:6", "no line above has a value called `m`"),
        ("n;a[n];where;1 <= a_i <= 5", "4:6", "write `a`"),
        ("n;a[n];where;1 <= a[i] <= 5", "4:8", "`a[n as i]`"),
        ("n;a_1 ... a_n", "2:5", "write a list as `a[n]`"),
        ("n, m", "1:2", "parted by spaces"),
        ("n;1 <= n <= 5", "2:3", "put a line `where`"),
        ("n;repeat n;u v", "2:1", "indent them"),
        ("n;repeat n:;  u", "2:9", "leave it out"),
        ("n;  m", "2:3", "indent only below"),
        ("n;where;1 <= n <= 200,000", "3:11", "in one piece"),
        ("n m;where;1 <= n <= 5, 1 <= m <= 5", "3:14", "a line of its own"),
        ("n;where;1 <= 2n <= 5", "3:7", "needs its `*`"),
        ("n;where;1 <= n && n <= 5", "3:8", "write `and`"),
        ("n;a[n];where;distnct(a)", "4:1", "did you mean `distinct`"),
        ("n;where;sum(n) <= 5", "3:1", "needs the values of a list"),
        ("n;u[n];v[n];where;tree(u, v)", "5:1", "`tree(n, u, v)`"),
        ("n m;a[n];b[m];where;a <= b", "5:1", "do not run in step"),
        ("s;where;s is string", "3:6", "write a pattern"),
        ("s;where;s is [a-z]+;1 <= s <= 5", "4:6", "`len(s)`"),
        ("s;where;len(s) <= 5", "3:5", "is no word"),
        ("x;where;x is decimal(2);x <= 1 / 2", "4:6", "does not go with decimals"),
        ("s n;where;s is [a-z ]+", "1:1", "must be the last"),
        ("repeat 1..5;  n;m", "1:1", "end it with `until`"),
        ("one of;  1 x;  1 y", "3:3", "cannot be told apart"),
        ("repeat 2;  u;repeat 3;  u;where;distinct(u)", "6:1", "rename one"),
        ("n;a[n];where;a[0] == 1", "4:1", "indices run from 1"),
        ("n;a[n];where;a[n + 1] == 1", "4:1", "indices run from 1"),
        ("n;repeat n;  u v;where;tree(n, u, v)", "5:1", "by `n - 1`"),
        ("s;where;s is [L|R]+", "3:7", "as in `[LR]`"),
        ("s;where;s is [L, R]+", "3:7", "as in `[LR]`"),
        ("a b c;where;a != b != c", "3:1", "compare each pair"),
        ("n;where;n <= 1<<30", "3:8", "`2^30`"),
        ("n;where 1 <= n", "2:9", "only the names of groups"),
    ] {
        let error = parsed(&lines.replace(';', "\n")).err().unwrap_or_else(|| panic!("{lines} is taken"));
        assert!(
            error.starts_with(&format!("input.spec:{place}: ")) && error.contains(words),
            "{lines}: {error}"
        );
    }
}

#[test]
fn a_spec_that_nothing_meets_names_its_lines() {
    for (lines, culprits, words) in [
        ("n;where;5 <= n;n <= 3", &[3, 4][..], "at least 5 and at most 3"),
        ("n;a[n];where;9 <= n <= 20;1 <= a <= 5;distinct(a)", &[4, 6], "no input can meet"),
        ("t;repeat t;  n;where;5 <= t <= 9;3 <= n <= 9;sum(n) <= 14", &[5, 7], "no input can meet"),
        ("n;a[n];where;1 <= n <= 5;1 <= a", &[2], "a has no upper bound"),
        ("n;where;1 <= n <= 1e30", &[3], "may not fit into 64 bits"),
        ("n;p[n];where;2 <= n <= 5;0 <= p < n;permutation(p)", &[6], "`permutation(p + 1)`"),
        ("n;where;24 <= n <= 28;prime(n)", &[4], "no input was found"),
        ("t;repeat t;  n;  a[n];where;1 <= t, n <= 1e9;0 <= a <= 1", &[1, 3], "over 64 MiB"),
    ] {
        let order = Order { seed: 1, size: None, shape: Shape::RANDOM };
        let error = spec(lines).generate_within(50_000, order, &[]).err().unwrap().to_string();
        assert!(
            error.contains(words) && culprits.iter().all(|line| error.contains(&format!(" {line} | "))),
            "{error}"
        );
    }
}

#[test]
fn the_validator_says_where_an_input_breaks_what() {
    let list = "n;a[n];where;1 <= n <= 3;-5 <= a <= 5";
    let graph = |property: &str| format!("n m;repeat m;  u v;where;0 <= n, m, u, v <= 9;{property}");
    for (lines, input, place, words) in [
        (list.into(), "2\n1 6\n", (2, 3), "a[2] = 6, which breaks `-5 <= a <= 5`"),
        (list.into(), "0\n\n", (1, 1), "n = 0"),
        (list.into(), "3\n1 2\n", (2, 4), "expected a[3], but found the end of the line"),
        (list.into(), "1\n1 2\n", (2, 3), "expected the end of the line, but found `2`"),
        (list.into(), "2\n1  2\n", (2, 3), "a space too many"),
        (list.into(), "1\n1 \n", (2, 2), "a space too many"),
        (list.into(), "1\n1", (2, 2), "no newline"),
        (list.into(), "1\n1\n\n", (3, 1), "should end here"),
        (list.into(), "1\n01\n", (2, 1), "needless sign or zero"),
        (list.into(), "1\n-0\n", (2, 1), "needless sign or zero"),
        (list.into(), "1\n1.0\n", (2, 1), "no integer"),
        (list.into(), "-1\n\n", (2, 1), "the count `n` is -1"),
        (list.into(), "999999999999\n1\n", (2, 1), "far fewer values"),
        (graph("tree(n, u, v)"), "4 3\n1 2\n2 3\n3 1\n", (4, 1), "edge 3 closes a cycle"),
        (graph("tree(n, u, v)"), "2 1\n0 1\n", (2, 1), "vertex 0 is not from 1 to 2"),
        (graph("connected(n, u, v)"), "3 2\n1 2\n2 1\n", (0, 0), "to vertex 3"),
        (graph("simple(u, v)"), "3 2\n1 2\n2 1\n", (3, 1), "edge 2 is the same as edge 1"),
        (graph("acyclic(n, u, v)"), "4 4\n1 2\n2 3\n3 4\n4 2\n", (5, 1), "is in a cycle"),
        (graph("sorted(u, v)"), "3 2\n1 2\n1 1\n", (3, 1), "out of order"),
        (graph("permutation(v)"), "3 2\n1 2\n1 3\n", (3, 3), "3 is not from 1 to 2"),
        (graph("sum(u * v) <= n"), "3 2\n1 2\n1 2\n", (1, 1), "sum(u * v) = 4 and n = 3"),
        (graph("n % m == 0"), "3 0\n", (1, 3), "n = 3 and m = 0"),
        ("n;s;where;s is [a-c]{n}".into(), "3\nabd\n", (2, 1), "character 3 of s is `d`"),
        ("n;s;where;s is [a-c]{n}".into(), "3\nab\n", (2, 1), "s has 2 characters"),
        ("s;where;s is [ab]+b[ab]{2}".into(), "bbabb\n", (1, 1), "s is `bbabb`"),
        ("x;where;x is decimal(2);x <= 0.5".into(), "0.51\n", (1, 1), "x = 0.51"),
        ("x;where;x is decimal(2)".into(), "0.5\n", (1, 1), "no decimal with 2 digits"),
        ("repeat 1..2 until 0;  x".into(), "1\n2\n", (3, 1), "expected the line `0`"),
        ("repeat 1..2;  x".into(), "1\n2\n3\n", (1, 1), "the number of repeats is 3"),
        ("one of;  1 x;  \"go\"".into(), "2\n", (1, 1), "expected one of `1`, `go`"),
    ] {
        let violation = spec(&lines).validate(input.as_bytes(), &[]).expect_err(input);
        let at = violation.at.unwrap_or_default();
        assert!((at.line, at.column) == place && violation.cause.contains(words), "{input:?}: {violation}");
    }
    assert!(spec(&graph("acyclic(n, u, v)")).validate(b"4 4\n1 2\n1 3\n2 4\n3 4\n", &[]).is_ok());
    assert!(spec("s;where;s is [ab]+b[ab]{2}").validate(b"abbbab\n", &[]).is_ok());
}

#[test]
fn a_group_adds_its_constraints_and_a_sum_runs_over_the_nearest_list() {
    let spec = spec("t;repeat t;  a[2];where;sum(a) <= 5;sum(sum(a)) <= 9;where small, tiny;a <= 2");
    let breach = |input: &str, groups| {
        spec.validate(input.as_bytes(), groups).err().map(|it| (it.stated_at.unwrap().line, it.group))
    };
    assert_eq!(breach("2\n2 3\n2 2\n", &["large"]), None);
    assert_eq!(breach("2\n2 3\n2 2\n", &["large", "tiny"]), Some((8, Some("tiny".into()))));
    assert_eq!(breach("1\n3 3\n", &[]), Some((5, None)));
    assert_eq!(breach("2\n2 3\n2 3\n", &[]), Some((6, None)));
}

#[test]
fn each_shape_is_what_its_name_says() {
    let list = spec("n;a[n];where;2 <= n <= 1e5;-9 <= a <= 1e9");
    let elements = |shape| {
        made(&list, shape, 60).split_whitespace().skip(1).map(|it| it.parse().unwrap()).collect::<Vec<i64>>()
    };
    let distinct = |shape| elements(shape).into_iter().collect::<std::collections::HashSet<_>>().len();
    assert_eq!(
        (elements("smallest"), elements("lowest"), elements("largest")),
        (vec![-9; 2], vec![-9; 60], vec![1_000_000_000; 60])
    );
    assert!(
        elements("sorted").is_sorted()
            && elements("reversed").iter().rev().is_sorted()
            && !elements("random").is_sorted()
    );
    assert_eq!([distinct("equal"), distinct("sorted"), distinct("random")], [1, 60, 60]);
    assert!(
        (2..=4).contains(&distinct("few-distinct"))
            && [-9, 1_000_000_000].iter().all(|it| elements("extreme").contains(it))
    );

    let tree = spec("n;repeat n - 1;  u v;where;2 <= n <= 1e5;tree(n, u, v)");
    let degrees = |shape| {
        let ends: Vec<_> =
            made(&tree, shape, 40).split_whitespace().skip(1).map(|it| it.parse::<u32>().unwrap()).collect();
        let degrees: Vec<_> =
            (1..=40).map(|vertex| ends.iter().filter(|&&end| end == vertex).count()).collect();
        (degrees[0], *degrees.iter().max().unwrap(), degrees.iter().filter(|&&degree| degree == 1).count())
    };
    assert_eq!(
        [degrees("path"), degrees("star"), degrees("caterpillar")],
        [(1, 2, 2), (39, 39, 39), (2, 3, 20)]
    );

    let sizes = |lines: &str, shape: &str| {
        let generated =
            spec(lines).generate(Order { seed: 1, size: None, shape: shape.parse().unwrap() }, &[]).unwrap();
        generated.sizes.into_iter().map(|(_, size)| size).collect::<Vec<_>>()
    };
    let cases = "t;repeat t;  n;  a[n];where;1 <= t <= 100;1 <= n, a <= 300;sum(n) <= 300";
    assert_eq!([sizes(cases, "random"), sizes(cases, "many-cases")], [[1, 300], [100, 3]]);
    assert_eq!(sizes(&cases.replace("sum(n) <= 300", "sum(n) <= 1000"), "random"), [3, 300]);
    assert_eq!(
        sizes("n m;repeat m;  u v;where;1 <= n, m <= 50;1 <= u, v <= n;simple(u, v)", "star"),
        [50, 49]
    );
    assert_eq!(sizes("k n;a[n];where;1 <= n <= k <= 50;0 <= a <= 1", "star"), [50]);
    let words = "n;repeat n;  s;where;1 <= n <= 50;s is [a-z]+;sum(len(s)) <= 200";
    assert_eq!([sizes(words, "random"), sizes(words, "reversed")], [[1, 200], [50, 4]]);
    assert_eq!(sizes("n;repeat n - 1;  u v;where;2 <= n <= 500;tree(n, u, v);v == u + 1", "random"), [500]);
    let grid = "n m;a[n][m];where;1 <= n, m;n * m <= 400;0 <= a <= 1";
    assert_eq!(
        [sizes(grid, "random"), sizes(grid, "largest"), sizes(grid, "reversed")],
        [[20, 20], [400, 1], [1, 400]]
    );
}

/// A change to these bytes changes tests that users have not stored, and needs a new [`generate::VERSION`].
#[test]
fn an_order_gives_the_same_bytes_on_every_machine() {
    let mut hasher = blake3::Hasher::new();
    for (_, spec) in kinds() {
        for shape in Shape::all() {
            hasher.update(made(&spec, shape.name, 9).as_bytes());
        }
    }
    assert_eq!((generate::VERSION, &hasher.finalize().to_hex()[..16]), (1, "f8814f4622c711a9"));
}

#[test]
fn all_that_is_generated_or_shrunk_is_valid() {
    let mut random = fastrand::Rng::with_seed(seed());
    for (kind, spec) in kinds() {
        for shape in Shape::all() {
            let groups: &[&str] = if random.bool() { &["small"] } else { &[] };
            let order = Order { seed: random.u64(..), size: Some(random.u64(2..30)), shape };
            let generated =
                spec.generate(order, groups).unwrap_or_else(|error| panic!("{kind}, {order:?}: {error}"));
            assert!(
                spec.validate(&generated.input, groups).is_ok() && !generated.is_reduced,
                "{kind}, {order:?}"
            );

            let smaller = spec.shrink(&generated.input, groups, &mut |_| {
                random.choice([Candidate::StillFails, Candidate::Passes]).unwrap()
            });
            assert!(spec.validate(&smaller, groups).is_ok(), "{kind}, {order:?}");
        }
    }
}

#[test]
fn shrinking_keeps_trees_permutations_and_positions() {
    for (kind, spec) in kinds()
        .filter(|(kind, _)| ["everything", "queries", "graph", "orders", "acyclic"].contains(&&kind[2..]))
    {
        let large = made(&spec, "random", 200);
        let small = spec.shrink(large.as_bytes(), &[], &mut |input| {
            if spec.validate(input, &[]).is_ok() { Candidate::StillFails } else { Candidate::Invalid }
        });
        let small = String::from_utf8(small).unwrap();
        assert!(small.split_whitespace().count() <= 12, "{kind}: {small}");
    }
}

#[test]
fn cases_are_cut_where_the_spec_ends_them() {
    let spec = spec("t;repeat t;  n;  repeat n;    x");
    assert_eq!(spec.case_cuts(b"3\n1\n5\n0\n2\n7\n8\n"), Some(vec![0, 2, 3, 6]));
    assert_eq!(spec.case_cuts(b"3\n1\n5\n"), None);
}

/// Damages the specs of every kind, and the inputs that they then give. Nothing may panic, and what is made is valid.
fn fuzz(rounds: usize) {
    const PIECES: &str = "repeat where one of until as is and or not ( ) [ ] { } , .. . | \" ' \\ # - + * / % ^ < <= == != n a i u s 0 1 \
        -1 1e18 2^63 2^127 1e38 0.5 sum( min( max( count( len( char( distinct( tree( sorted( decimal( [a-z] ≤ é \t \n \n\t";
    let mut random = fastrand::Rng::with_seed(seed());
    let (texts, pieces): (Vec<_>, Vec<_>) = (KINDS.split("---\n").collect(), PIECES.split(' ').collect());
    let mut taken = 0;
    for _ in 0..rounds {
        let text = random.choice(&texts).unwrap();
        let mut words: Vec<_> = text
            .split_inclusive(|c: char| !c.is_alphanumeric())
            .flat_map(|it| {
                <[_; 2]>::from(it.split_at(it.trim_end_matches(|c: char| !c.is_alphanumeric()).len()))
            })
            .collect();
        for _ in 0..random.usize(1..4) {
            let (at, other) = (random.usize(..words.len()), words[random.usize(..words.len())]);
            match random.u8(..5) {
                0 => words.insert(at, random.choice(&pieces).unwrap()),
                1 => words[at] = random.choice(&pieces).unwrap(),
                2 => words[at] = "",
                _ => words[at] = other,
            }
        }
        let (text, seed, shape) =
            (words.concat(), random.u64(..), random.choice(Shape::all().collect::<Vec<_>>()).unwrap());
        let outcome = std::panic::catch_unwind(|| {
            let spec = parsed(&text).ok()?;
            let mut input = spec
                .generate_within(3000, Order { seed, size: Some(6), shape }, &[])
                .map_err(|it| it.to_string())
                .ok()?
                .input;
            let mut tries = 0..20;
            let smaller = spec.shrink(&input, &[], &mut |_| {
                tries.next().map_or(Candidate::Untried, |_| Candidate::StillFails)
            });
            assert!(
                spec.validate(&smaller, &[]).is_ok()
                    && spec.reach(&smaller, &[]).len() <= 2 * spec.constraints.len() + spec.variables.len()
            );
            let at = seed as usize % input.len().max(1);
            *input.get_mut(at)? = b"019- \n.a"[(seed >> 32) as usize % 8];
            Some(spec.validate(&input, &[]).map_err(|violation| violation.to_string()))
        });
        taken += usize::from(
            outcome
                .unwrap_or_else(|_| panic!("seed {seed}, {}, on this spec:\n{text}", shape.name))
                .is_some(),
        );
    }
    assert!(taken > rounds / 20, "only {taken} of the damaged specs gave an input");
}

#[test]
fn a_damaged_spec_gives_an_error_or_valid_inputs() {
    fuzz(500);
}

#[test]
#[ignore = "it takes minutes"]
fn fuzzing_at_length() {
    fuzz(100_000);
}
