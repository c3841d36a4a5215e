//! Hiding what differs from one run to the next, and nothing else.

use crate::space::Space;

/// Where the cache lies in everything recorded.
const CACHE: &str = "/cache";

/// A figure after one of these is a limit, which is as steady as the words around it.
const BEFORE_A_LIMIT: [&str; 5] = ["· ", " / ", "limit is ", "limit of ", "limit: "];

const UNITS: [(&str, &str); 8] = [
    (" ms", "<time>"),
    (" s", "<time>"),
    (" B", "<size>"),
    (" KiB", "<size>"),
    (" MiB", "<size>"),
    (" GiB", "<size>"),
    (" a second", "<rate>"),
    ("x, ", "<multiple>, "),
];

/// The first line that rustc prints for each source here that does not compile.
const COMPILE_ERROR: &str = "error: unfinished";

pub fn masked(space: &Space, text: &str) -> String {
    let text = text.replace(space.cache().to_str().unwrap(), CACHE);
    let text = text.replace(space.outer.path().to_str().unwrap(), "<tmp>");
    let text = without_compilers_words(&text);
    text.split_inclusive('\n')
        .map(|line| without_figures(&without_bar(&without_slowest(&without_shares(&without_hashes(line))))))
        .collect()
}

/// Keeps a compile error's first line, which is ours, and drops the rest of its indented block.
fn without_compilers_words(text: &str) -> String {
    let mut kept = String::new();
    let mut lines = text.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        kept += line;
        let place_follows = lines.peek().is_some_and(|next| next.trim_start().starts_with("-->"));
        if !(line.contains(COMPILE_ERROR) && place_follows) {
            continue;
        }

        let indent = &line[..line.len() - line.trim_start().len()];
        let mut last = None;
        while let Some(line) = lines.next_if(|line| line.starts_with(indent) || *line == "\n") {
            last = Some(line);
        }
        kept += &format!("{indent}<rustc's words>\n");
        // A blank line at the end is the judge's.
        if last == Some("\n") {
            kept.push('\n');
        }
    }
    kept
}

/// Files in the cache are named by hashes.
fn without_hashes(line: &str) -> String {
    if !line.contains(CACHE) {
        return line.into();
    }
    let mut kept = String::new();
    for part in line.split_inclusive('/') {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_hexdigit());
        if part.len() - rest.len() >= 12 {
            kept += &format!("<hash>{rest}");
        } else {
            kept += part;
        }
    }
    kept
}

/// Hides the shares of the limit in what `time` says of it, and the timing that it stores.
fn without_shares(line: &str) -> String {
    if let Some((key @ ("test" | "cpu_ms" | "fingerprint"), _)) = line.split_once(" = ") {
        return format!("{key} = <of the slowest test>\n");
    }
    if !line.contains("the present limit") {
        return line.into();
    }
    let mut parts = line.split(" takes ");
    let mut kept = parts.next().unwrap().to_owned();
    for part in parts {
        kept += &format!(" takes <share>{}", part.split_once(['%', 'x']).unwrap().1);
    }
    kept
}

/// Chance decides which of several inputs at full size is the slowest.
fn without_slowest(line: &str) -> String {
    match (line.contains("the slowest took"), line.find(" ("), line.find("), ")) {
        (true, Some(start), Some(end)) => format!("{} (<input>{}", &line[..start], &line[end..]),
        _ => line.into(),
    }
}

/// A bar of `time` has 8 cells, the limit's mark, and 16 more cells.
fn without_bar(line: &str) -> String {
    const FILLED: [char; 8] = ['▏', '▎', '▍', '▌', '▋', '▊', '▉', '█'];
    let Some(start) = line.find(FILLED) else { return line.into() };
    let is_cell = |c: char| FILLED.contains(&c) || "░· ".contains(c);
    let bar = line[start..].chars().take(25).map(|c| if is_cell(c) { '~' } else { c });
    line[..start].chars().chain(bar).chain(line[start..].chars().skip(25)).collect()
}

/// Replaces each measured figure, and the padding that aligns it.
fn without_figures(line: &str) -> String {
    let (mut kept, mut rest) = (String::new(), line);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        kept += &rest[..start];
        let after = rest[start..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let number = &rest[start..rest.len() - after.len()];

        let is_limit = BEFORE_A_LIMIT.iter().any(|words| kept.ends_with(words));
        match unit_at_start(after) {
            Some((unit, mask)) if !is_limit => {
                while kept.ends_with("  ") {
                    kept.pop();
                }
                kept += mask;
                rest = &after[unit.len()..];
            }
            _ => {
                kept += number;
                rest = after;
            }
        }
    }
    kept + rest
}

fn unit_at_start(text: &str) -> Option<(&'static str, &'static str)> {
    // In "2 solutions", " s" only starts a word.
    let is_whole = |unit: &str| unit.ends_with(' ') || !text[unit.len()..].starts_with(char::is_alphabetic);
    UNITS.into_iter().find(|(unit, _)| text.starts_with(unit) && is_whole(unit))
}
