//! The flags of the ICPC format's default output validator.

use crate::compare::{Comparison, Spacing, Tolerance};

/// Returns the comparison that these flags ask for. The modern format sets each tolerance only once.
pub fn comparison(flags: &[String], is_modern: bool) -> Result<Comparison, String> {
    let mut comparison = Comparison { ignore_case: true, ..Comparison::default() };
    let mut absolute = None;
    let mut relative = None;

    let mut words = flags.iter();
    while let Some(flag) = words.next() {
        let set = |tolerance: &mut Option<f64>, bound: f64| {
            if is_modern && tolerance.is_some() {
                return Err(format!("`{flag}` sets a tolerance for the second time"));
            }
            *tolerance = Some(bound);
            Ok(())
        };
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.spacing = Spacing::Bytes,
            "float_absolute_tolerance" => set(&mut absolute, error_bound(flag, words.next())?)?,
            "float_relative_tolerance" => set(&mut relative, error_bound(flag, words.next())?)?,
            "float_tolerance" => {
                let bound = error_bound(flag, words.next())?;
                set(&mut absolute, bound)?;
                set(&mut relative, bound)?;
            }
            _ => return Err(format!("the default output validator has no flag `{flag}`")),
        }
    }

    if absolute.is_some() || relative.is_some() {
        comparison.tolerance =
            Some(Tolerance::plain_floats(absolute.unwrap_or(0.0), relative.unwrap_or(0.0)));
    }
    Ok(comparison)
}

/// Parses the word that follows `flag`.
fn error_bound(flag: &str, word: Option<&String>) -> Result<f64, String> {
    match word.map(|word| word.parse::<f64>()) {
        Some(Ok(bound)) if bound.is_finite() && bound >= 0.0 => Ok(bound),
        _ => Err(format!("`{flag}` needs a number that is not negative")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_validator_follows_its_flags() {
        for (flags, answer, output, accepted) in [
            ("", "Yes 1", "yES\n1\n", true),
            ("case_sensitive", "Yes", "yes", false),
            ("space_change_sensitive", "a b\n", "A b\n", true),
            ("space_change_sensitive", "a b\n", "a b", false),
            ("space_change_sensitive", "a\n", "a\r\n", false),
            ("", "1.0", "1", false),
            ("float_tolerance 1e-6", "1000000007", "1000000008", true),
            ("float_absolute_tolerance 0.1", "1000", "1001", false),
            ("float_relative_tolerance 0.1", "0", "0.01", false),
            ("float_relative_tolerance 0.1", "1000", "1.05e3", true),
            ("float_tolerance 1", "inf", "INF", true),
            ("float_tolerance 1", "1", "one", false),
        ] {
            let words: Vec<_> = flags.split_whitespace().map(String::from).collect();
            let comparison = comparison(&words, true).unwrap();
            assert_eq!(
                comparison.accepts(answer.as_bytes(), output.as_bytes()),
                accepted,
                "{flags}: {output}"
            );
        }
    }
}
