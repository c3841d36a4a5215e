//! Ten kinds of work, bound by the processor, by memory or by output. The input names one, and gives a percentage of
//! its usual amount. `--cfg slowed` stands for a machine at half the speed.

use std::collections::HashMap;
use std::hint::black_box;
use std::io::{BufWriter, Write};

fn random(state: &mut u64) -> u64 {
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    *state
}

fn powers(amount: usize) -> u64 {
    let modulus = black_box(1_000_000_007);
    (0..amount as u64 * 500_000).fold(1, |power, step| (power * 48_271 + step) % modulus)
}

fn matrices(amount: usize) -> u64 {
    const SIDE: usize = 128;
    let factor: Vec<_> = (0..SIDE * SIDE).map(|cell| (cell % 7) as f64).collect();
    let mut product = vec![0.0; SIDE * SIDE];
    for _ in 0..amount * 6 {
        for (row, left) in product.chunks_mut(SIDE).zip(black_box(&factor).chunks(SIDE)) {
            for (&left, right) in left.iter().zip(factor.chunks(SIDE)) {
                for (cell, right) in row.iter_mut().zip(right) {
                    *cell += left * right;
                }
            }
        }
    }
    product[SIDE] as u64
}

fn sorting(amount: usize) -> u64 {
    let mut state = 1;
    let median = |_| {
        let mut values: Vec<_> = (0..100_000).map(|_| random(&mut state)).collect();
        values.sort_unstable();
        values[50_000]
    };
    (0..amount).map(median).fold(0, u64::wrapping_add)
}

fn subsequence(amount: usize) -> u64 {
    let mut state = 2;
    let text: Vec<_> = (0..5000).map(|_| random(&mut state) % 4).collect();
    let mut lengths = vec![0; text.len() + 1];
    for _ in 0..amount * 300 {
        let (letter, mut diagonal) = (random(&mut state) % 4, 0);
        for (at, &other) in text.iter().enumerate() {
            let best = lengths[at].max(lengths[at + 1]).max(diagonal + u64::from(letter == other));
            diagonal = std::mem::replace(&mut lengths[at + 1], best);
        }
    }
    lengths[text.len()]
}

fn pointers(amount: usize) -> u64 {
    const NODES: usize = 1 << 24;
    let next: Vec<_> = (0..NODES).map(|node| ((node * 1_664_525 + 1_013_904_223) % NODES) as u32).collect();
    (0..amount * 12_000).fold(0, |node, _| next[node as usize]).into()
}

fn streaming(amount: usize) -> u64 {
    let values: Vec<u64> = (0..12_000_000).collect();
    (0..amount / 2).map(|_| black_box(&values).iter().sum::<u64>()).fold(0, u64::wrapping_add)
}

fn hashing(amount: usize) -> u64 {
    let (mut counts, mut state) = (HashMap::<u64, u32>::new(), 3);
    for _ in 0..amount * 30_000 {
        *counts.entry(random(&mut state) % 1_500_000).or_default() += 1;
    }
    counts.len() as u64
}

fn sieve(amount: usize) -> u64 {
    const END: usize = 16_000_000;
    let mut is_prime = vec![true; END];
    for _ in 0..amount / 20 {
        for number in 2..4000 {
            if is_prime[number] {
                for multiple in (number * number..END).step_by(number) {
                    is_prime[multiple] = false;
                }
            }
        }
    }
    is_prime.iter().filter(|&&is_prime| is_prime).count() as u64
}

fn print(lines: usize, mut out: impl Write) -> u64 {
    let mut state = 4;
    for _ in 0..lines {
        writeln!(out, "{}", random(&mut state) % 1000).unwrap();
    }
    0
}

/// Takes 400 MiB, writes all over it and gives it back, again and again for so many seconds.
fn hog(seconds: usize) -> u64 {
    const CELLS: usize = 50 << 20;
    let (started, mut state) = (std::time::Instant::now(), 5);
    while started.elapsed().as_secs() < seconds as u64 {
        let mut cells = vec![1u64; CELLS];
        for _ in 0..CELLS / 2 {
            cells[random(&mut state) as usize % CELLS] += 1;
        }
        for _ in 0..10 {
            black_box(&mut cells).rotate_left(4096);
        }
    }
    0
}

/// After each 4 ms of the program's own CPU time, a signal handler spends as much again.
#[cfg(slowed)]
fn slow_down() {
    const SIGPROF: i32 = 27;
    const ITIMER_PROF: i32 = 2;
    const CLOCK_THREAD_CPUTIME_ID: i32 = 3;
    unsafe extern "C" {
        fn signal(number: i32, handler: extern "C" fn(i32)) -> usize;
        fn setitimer(which: i32, interval_and_first: &[i64; 4], old: usize) -> i32;
        fn clock_gettime(clock: i32, time: &mut [i64; 2]) -> i32;
    }
    fn nanoseconds() -> i64 {
        let mut time = [0; 2];
        // SAFETY: The array has the layout of a `timespec`.
        unsafe { clock_gettime(CLOCK_THREAD_CPUTIME_ID, &mut time) };
        time[0] * 1_000_000_000 + time[1]
    }
    extern "C" fn steal(_: i32) {
        use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
        static RESUMED: AtomicI64 = AtomicI64::new(0);
        let end = 2 * nanoseconds() - RESUMED.load(Relaxed);
        while nanoseconds() < end {}
        RESUMED.store(end, Relaxed);
    }
    // SAFETY: The handler only reads a clock, and the array has the layout of an `itimerval`.
    unsafe {
        signal(SIGPROF, steal);
        setitimer(ITIMER_PROF, &[0, 8000, 0, 4000], 0);
    }
}

fn main() {
    #[cfg(slowed)]
    slow_down();
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let (kind, amount) = input.trim().split_once(' ').unwrap();
    let amount: usize = amount.parse().unwrap();
    let result = match kind {
        "powers" => powers(amount),
        "matrices" => matrices(amount),
        "sorting" => sorting(amount),
        "subsequence" => subsequence(amount),
        "pointers" => pointers(amount),
        "streaming" => streaming(amount),
        "hashing" => hashing(amount),
        "sieve" => sieve(amount),
        "buffered" => print(amount * 80_000, BufWriter::new(std::io::stdout().lock())),
        "unbuffered" => print(amount * 2000, std::io::stdout().lock()),
        _ => hog(amount),
    };
    println!("{result}");
}
