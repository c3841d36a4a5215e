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

    if printed.next().is_some() {
        return Err("the output goes on after its end".into());
    }
    Ok(())
}

/// The content of the file that an argument names.
fn read_argument(position: usize) -> String {
    let path = std::env::args().nth(position).expect("usage: checker INPUT OUTPUT ANSWER");
    let bytes = std::fs::read(path).expect("a readable file");
    String::from_utf8_lossy(&bytes).into_owned()
}

fn main() {
    let input = read_argument(1);
    let output = read_argument(2);
    let answer = read_argument(3);

    if let Err(reason) = check(&input, &output, &answer) {
        eprintln!("{reason}");
        std::process::exit(1);
    }
}
