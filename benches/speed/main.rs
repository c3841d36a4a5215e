//! Times `judge` beside the floors and whichever peers are installed, in turn within one run.
//!
//! `cargo bench` runs every workload, and `cargo bench -- NAME…` the named ones. Trials, which
//! check more than they time, run only when named.

#[cfg(target_os = "linux")]
mod bench;
#[cfg(target_os = "linux")]
mod class;
#[cfg(target_os = "linux")]
mod compete;
#[cfg(target_os = "linux")]
mod crowds;
#[cfg(target_os = "linux")]
mod mutants;
#[cfg(target_os = "linux")]
mod seeds;
#[cfg(target_os = "linux")]
mod specs;
#[cfg(target_os = "linux")]
mod statements;
#[cfg(target_os = "linux")]
mod trials;
#[cfg(target_os = "linux")]
mod workloads;

#[cfg(target_os = "linux")]
fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let timed = workloads::ALL
        .iter()
        .chain(&crowds::ALL)
        .chain(&compete::ALL)
        .chain(&mutants::ALL)
        .chain(&seeds::ALL)
        .chain(&specs::ALL)
        .chain(&statements::ALL)
        .chain(&class::ALL)
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name));
    let tried =
        trials::ALL.iter().chain(&class::TRIALS).filter(|(name, _)| wanted.iter().any(|word| word == name));
    for (_, run) in timed.chain(tried) {
        run(&bench::Bench::new());
    }
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("the benchmarks need Linux");
}
