//! Asks for 100,000 echoes.

fn main() {
    let mut replies = std::io::stdin().lines();
    for number in 0..100_000 {
        println!("{number}");
        assert_eq!(replies.next().unwrap().unwrap(), number.to_string());
    }
}
