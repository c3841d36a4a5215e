//! Always goes on to the nearest town that it has not seen.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = input.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let towns: Vec<_> = numbers[1..].chunks(2).collect();

    let mut tour: Vec<_> = (0..towns.len()).collect();
    for place in 1..tour.len() {
        let here = towns[tour[place - 1]];
        let squared = |town: &[i64]| (town[0] - here[0]).pow(2) + (town[1] - here[1]).pow(2);
        let nearest = (place..tour.len()).min_by_key(|&later| squared(towns[tour[later]])).unwrap();
        tour.swap(place, nearest);
    }
    for town in tour {
        println!("{}", town + 1);
    }
}
