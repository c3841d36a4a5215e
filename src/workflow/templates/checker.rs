//! Called as `checker INPUT OUTPUT ANSWER`. Exit code 0 accepts and 1 rejects, with the reason on stderr.
//! The output may hold anything at all, and must never make this crash.

fn check(_input: &str, output: &str, answer: &str) -> Result<(), String> {
    let mut printed = output.split_ascii_whitespace();
    for wanted in answer.split_ascii_whitespace() {
        let got = printed.next().ok_or("the output ends early")?;
        if got != wanted {
            return Err(format!("expected {wanted}, got {got:.40}"));
        }
    }
    printed.next().map_or(Ok(()), |_| Err("the output goes on after its end".into()))
}

fn main() {
    let read = |position| {
        let path = std::env::args().nth(position).expect("usage: checker INPUT OUTPUT ANSWER");
        String::from_utf8_lossy(&std::fs::read(path).expect("a readable file")).into_owned()
    };
    if let Err(reason) = check(&read(1), &read(2), &read(3)) {
        eprintln!("{reason}");
        std::process::exit(1);
    }
}
