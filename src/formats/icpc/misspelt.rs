//! Names that are not the format's, but were surely meant to be. To pass over one would change verdicts.

/// The keys that decide verdicts or scores, in whichever file they belong.
const DECISIVE_KEYS: [&str; 18] = [
    "problem_format_version",
    "validation",
    "validator_flags",
    "limits",
    "constants",
    "memory",
    "output",
    "time_limit",
    "time_multiplier",
    "time_multipliers",
    "time_resolution",
    "validation_passes",
    "output_validator_flags",
    "output_validator_args",
    "args",
    "type",
    "permitted",
    "required",
];
/// These decide scores too, but mean nothing in some kinds of problem, where they may stay.
const SCORING_KEYS: [&str; 7] = [
    "grader_flags",
    "on_reject",
    "accept_score",
    "reject_score",
    "max_score",
    "score_aggregation",
    "require_pass",
];
/// What people write for a key or a flag, and what the format has in its place.
const MISTAKEN_KEYS: [(&str, &str); 8] = [
    ("memory_limit", "`limits.memory`"),
    ("output_limit", "`limits.output`"),
    ("time", "`limits.time_limit`"),
    ("float_tolerance", AS_A_FLAG),
    ("float_absolute_tolerance", AS_A_FLAG),
    ("float_relative_tolerance", AS_A_FLAG),
    ("case_sensitive", AS_A_FLAG),
    ("space_change_sensitive", AS_A_FLAG),
];
const AS_A_FLAG: &str = "it among the output validator's flags";
/// With this key, a test group judges the source itself.
const STATIC_VALIDATION: &str = "static_validation";

/// Whether `word` is `name` but for letter case, dashes and one mistyped letter.
pub fn is_misspelling_of(word: &str, name: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
    word.len() <= 2 * name.len() && strsim::damerau_levenshtein(&letters(word), &letters(name)) <= 1
}

/// Says why an unknown key cannot be passed over, if it cannot. `known` are the keys of its place.
pub fn objection_to_key(key: &str, known: &str) -> Option<String> {
    if key.starts_with(STATIC_VALIDATION) {
        return Some(
            "asks for a static validator, which is not supported; remove it to judge by the tests alone"
                .into(),
        );
    }
    if let Some((_, right)) = MISTAKEN_KEYS.iter().find(|(mistaken, _)| is_misspelling_of(key, mistaken)) {
        return Some(format!("is no key of the format, which has {right}"));
    }
    let meant =
        DECISIVE_KEYS.into_iter().chain(SCORING_KEYS).find(|decisive| is_misspelling_of(key, decisive))?;
    if known.split_whitespace().any(|known| known == meant) {
        Some(format!("is no key of the format; did you mean `{meant}`?"))
    } else {
        (!SCORING_KEYS.contains(&meant)).then(|| {
            format!("has no effect in this place; move it to where the format has `{meant}`, or remove it")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::objection_to_key;

    #[test]
    fn only_keys_that_verdicts_could_depend_on_are_refused() {
        let known = "name author limits validator_flags";
        for key in ["validator_flag", "Limits", "timelimit", "memory-limit", "static_validation_score"] {
            assert!(objection_to_key(key, known).is_some(), "{key}");
        }
        for key in ["authors", "languages", "code", "validation_memory", "oj-lab-metadata", "accept_score"] {
            assert_eq!(objection_to_key(key, known), None, "{key}");
        }
    }
}
