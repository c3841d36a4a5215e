//! Making text from programs and users safe to show.

use std::fmt::Write;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A character that passes for another or for none.
#[derive(Default)]
pub struct Lookalike {
    pub name: &'static str,
    /// The plain text that was meant.
    pub plain: &'static str,
}

impl Lookalike {
    pub fn of(character: char) -> Option<Self> {
        let (name, plain) = match character {
            '\u{a0}' => ("a no-break space", " "),
            '\u{3000}' => ("an ideographic space", " "),
            '\u{2212}' => ("a typeset minus sign", "-"),
            '\u{200b}' => ("a zero-width space", ""),
            '\u{feff}' => ("a stray byte order mark", ""),
            '\u{1a}' => ("Ctrl-Z", ""),
            _ if character.is_whitespace() && !character.is_ascii() => ("a typeset space", " "),
            _ if is_invisible(character) => ("an invisible character", ""),
            _ => return None,
        };
        Some(Self { name, plain })
    }
}

/// Characters that take no room, look like a plain space, or reorder the text around them.
fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{a0}' | '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{2000}'..='\u{200f}' | '\u{2028}'..='\u{202f}'
        | '\u{205f}'..='\u{206f}' | '\u{3000}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether `c` is a joiner that is part of a spelling, as it is in Persian, in Indic scripts and in emoji.
fn is_spelling(c: char, before: Option<char>) -> bool {
    matches!(c, '\u{200c}' | '\u{200d}')
        && matches!(before, Some('\u{620}'..='\u{dff}' | '\u{fe0f}' | '\u{1f300}'..='\u{1faff}'))
}

fn escape(bytes: &[u8], keep_layout: bool) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\n' | '\t' | '\u{3000}' if keep_layout => text.push(c),
                '\n' => text.push_str("\\n"),
                '\t' => text.push_str("\\t"),
                '\r' => text.push_str("\\r"),
                _ if c.is_ascii_control() => _ = write!(text, "\\x{:02x}", c as u32),
                _ if is_spelling(c, text.chars().next_back()) => text.push(c),
                _ if c.is_control() || is_invisible(c) => _ = write!(text, "{}", c.escape_unicode()),
                _ => text.push(c),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// Escapes control, invisible and invalid characters, but keeps line breaks and tabs.
pub fn printable(bytes: impl AsRef<[u8]>) -> String {
    escape(bytes.as_ref(), true)
}

/// Escapes all that [`printable`] does, and line breaks and tabs too.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    escape(bytes.as_ref(), false)
}

pub fn width(text: &str) -> usize {
    text.width()
}

/// Cuts to at most `columns` terminal columns, ending in `…` if anything was cut.
pub fn clip(text: &str, columns: usize) -> String {
    let mut used = 0;
    let mut cut = 0;
    // Counting characters too bounds text made of zero-width ones.
    for (count, (at, c)) in text.char_indices().enumerate() {
        if used < columns {
            cut = at;
        }
        used += c.width().unwrap_or(1);
        if used > columns || count > 4 * columns {
            return format!("{}…", &text[..cut]);
        }
    }
    text.to_owned()
}

const LINE_COLUMNS: usize = 300;

/// Returns the first `count` lines, printable and clipped.
pub fn first_lines(bytes: &[u8], count: usize) -> String {
    let lines = bytes.trim_ascii_end().split(|&byte| byte == b'\n');
    excerpts(lines, count).join("\n")
}

/// Returns the last `count` lines, printable and clipped.
pub fn last_lines(bytes: &[u8], count: usize) -> String {
    let lines = bytes.trim_ascii_end().rsplit(|&byte| byte == b'\n');
    let mut shown = excerpts(lines, count);
    shown.reverse();
    shown.join("\n").trim_start_matches('\n').to_owned()
}

/// Excerpts of the first `count` lines, and then `…` if there are more.
fn excerpts<'a>(mut lines: impl Iterator<Item = &'a [u8]>, count: usize) -> Vec<String> {
    let mut shown: Vec<_> = lines.by_ref().take(count).map(excerpt).collect();
    if lines.next().is_some() {
        shown.push("…".into());
    }
    shown
}

fn excerpt(line: &[u8]) -> String {
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    let head = &line[..line.len().min(8 * LINE_COLUMNS)];
    clip(&printable(head), LINE_COLUMNS)
}

/// Whether `word` is `meant`, but for at most one letter that is wrong, missing, extra or swapped with the next.
pub fn is_within_one_typo(word: &str, meant: &str) -> bool {
    word.len().abs_diff(meant.len()) <= 1 && strsim::osa_distance(word, meant) <= 1
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = clip(word, 200).to_lowercase();
    // Jaro-Winkler alone misses two swapped letters in a short word.
    let similarity = |other: &str| {
        strsim::jaro_winkler(&word, other).max(strsim::normalized_damerau_levenshtein(&word, other))
    };

    candidates
        .into_iter()
        .map(|candidate| (similarity(&candidate.to_lowercase()), candidate))
        .filter(|(similarity, _)| *similarity > 0.6)
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, candidate)| candidate)
}

/// Returns the advice "; did you mean `x`?", or nothing if no candidate is near.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

/// Returns a count with its noun, such as "1 test" or "2 tests".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Names a test in a sentence: "test 1", but "sample/1" and "test1", which cannot be taken for anything else.
pub fn test_name(name: &str) -> String {
    if name.contains('/') || name.starts_with("test") { name.into() } else { format!("test {name}") }
}

/// Gives `name`, and then `name-2`, `name-3` and so on, for whoever needs one that is free.
pub fn numbered(name: String) -> impl Iterator<Item = String> {
    (1..).map(move |number| if number == 1 { name.clone() } else { format!("{name}-{number}") })
}

pub fn has_any(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

/// Returns the word with its first letter in upper case.
pub fn capitalised(word: &str) -> String {
    word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
}

/// Quotes one word of a shell command.
pub fn shell_word(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| visible(word), Into::into)
}

/// Splits a command as this platform's programs quote it, unless a quote is not closed.
pub fn command_words(line: &str) -> Option<Vec<String>> {
    if cfg!(windows) { windows_words(line) } else { shlex::split(line) }
}

/// On Windows, a backslash stands for itself unless a quote follows.
fn windows_words(line: &str) -> Option<Vec<String>> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let (mut is_quoted, mut backslashes) = (false, 0);
    for character in line.chars() {
        if character.is_whitespace() && !is_quoted {
            words.extend(word.take());
        } else if character == '"' {
            let word = word.get_or_insert_default();
            word.truncate(word.len() - usize::div_ceil(backslashes, 2));
            if backslashes % 2 == 1 {
                word.push('"');
            } else {
                is_quoted = !is_quoted;
            }
        } else {
            word.get_or_insert_default().push(character);
        }
        backslashes = if character == '\\' { backslashes + 1 } else { 0 };
    }
    words.extend(word);
    (!is_quoted).then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_reaches_a_terminal_as_a_command() {
        assert_eq!(printable(b"\x1b[2J\xff\r\n"), "\\x1b[2J\\xff\\r\n");
        assert_eq!(visible("a\t\u{9b}\u{202e}\u{a0}木"), "a\\t\\u{9b}\\u{202e}\\u{a0}木");
    }

    #[test]
    fn a_joiner_is_shown_only_where_it_spells_nothing() {
        assert_eq!(visible("علی\u{200c}رضا 1\u{200c}2"), "علی\u{200c}رضا 1\\u{200c}2");
    }

    #[test]
    fn a_windows_command_keeps_its_backslashes() {
        let line = r#"C:\rustc.exe --extern "a=C:\Ann O'Lee\liba.rlib" --cfg "feature=\"x\"" "C:\a b\\" """#;
        let words = [
            r"C:\rustc.exe",
            "--extern",
            r"a=C:\Ann O'Lee\liba.rlib",
            "--cfg",
            "feature=\"x\"",
            r"C:\a b\",
            "",
        ];
        assert_eq!(windows_words(line).unwrap(), words);
        assert_eq!(windows_words("\"open"), None);
    }

    #[test]
    fn clipping_counts_columns() {
        assert_eq!(clip("木木木", 6), "木木木");
        assert_eq!(clip("木木木a", 6), "木木…");
        assert_eq!(clip("abcdefg", 6), "abcde…");
    }
}
