//! Telling which tests were passed over, below the summary of `cargo test`.
//!
//! The harness counts such a test as passed and hides what it prints, so the list is printed at exit.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, Once};

/// What each test lacked, by the test's name.
static MISSING: Mutex<BTreeMap<String, BTreeSet<String>>> = Mutex::new(BTreeMap::new());

/// Has `function` called when the last test has ended. It must need nothing that is torn down before then.
#[allow(unsafe_code)]
pub fn at_exit(function: extern "C" fn()) {
    unsafe extern "C" {
        safe fn atexit(function: extern "C" fn()) -> i32;
    }
    assert_eq!(atexit(function), 0);
}

/// Notes that the current test leaves out some or all of its checks, because `what` is missing.
pub fn note_missing(what: &str) {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| at_exit(print_list));

    // The harness names each thread for its test.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    MISSING.lock().unwrap().entry(test).or_default().insert(what.into());
}

extern "C" fn print_list() {
    eprintln!("SKIPPED in whole or in part, though counted as passed:");
    for (test, missing) in MISSING.lock().unwrap().iter() {
        let missing: Vec<_> = missing.iter().map(String::as_str).collect();
        eprintln!("    {test}: missing {}", missing.join(", "));
    }
    eprintln!();
}
