//! Durations, sizes and scores, as people write and read them.

use std::time::Duration;

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

const LONGEST: Duration = Duration::from_secs(24 * 3600);
const LARGEST: u64 = 1024 * GIB;

/// Splits `"1,5 s"` into 1.5 and `"s"`.
fn number_and_unit(text: &str) -> Result<(f64, String), String> {
    let text = text.trim();
    let end = text.find(|c: char| !c.is_ascii_digit() && !".,_".contains(c)).unwrap_or(text.len());
    let digits = text[..end].replace('_', "");
    let unit = text[end..].trim().to_lowercase();

    // The comma in "1,500" may separate thousands or decimals.
    if let Some((whole, part)) = digits.split_once(',')
        && part.len() == 3
        && whole != "0"
    {
        return Err(format!(
            "\"{text}\" is ambiguous: did you mean \"{whole}{part}{unit}\" or \"{whole}.{part}{unit}\"?"
        ));
    }

    match digits.replace(',', ".").parse::<f64>() {
        Ok(number) if number > 0.0 => Ok((number, unit)),
        _ => Err(format!("\"{text}\" does not start with a number above zero")),
    }
}

/// Reads `"2s"`, `"500 ms"`, `"1,5 seconds"` or a bare number of seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let (number, unit) = number_and_unit(text)?;
    let seconds = match unit.as_str() {
        "" if number >= 100.0 => {
            return Err(format!("a bare number is seconds: did you mean \"{number}ms\" or \"{number}s\"?"));
        }
        "" | "s" | "sec" | "secs" | "second" | "seconds" => number,
        "ms" | "msec" | "millisecond" | "milliseconds" => number / 1e3,
        "m" | "min" | "mins" | "minute" | "minutes" => number * 60.0,
        "h" | "hour" | "hours" => number * 3600.0,
        _ => return Err(format!("unknown unit \"{unit}\": write a time such as \"2s\" or \"500ms\"")),
    };
    duration_from_seconds(seconds)
}

/// Rounds to whole milliseconds, the precision of every limit.
pub fn duration_from_seconds(seconds: f64) -> Result<Duration, String> {
    let duration = Duration::from_millis((seconds * 1e3).round() as u64);
    if duration.is_zero() || duration > LONGEST {
        return Err(format!("{seconds} s is out of range: a time is from 1 ms to 24 hours"));
    }
    Ok(duration)
}

/// Reads `"256MiB"`, `"256 mb"` or a bare number of MiB. As on online judges, MB means MiB.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let (number, unit) = number_and_unit(text)?;
    let scale = match unit.as_str() {
        "" if number >= 65536.0 => {
            return Err(format!("a bare number is MiB: did you mean \"{number}KiB\" or \"{number}B\"?"));
        }
        "b" | "byte" | "bytes" => 1,
        "k" | "kb" | "kib" | "kilobytes" => KIB,
        "" | "m" | "mb" | "mib" | "megabytes" => MIB,
        "g" | "gb" | "gib" | "gigabyte" | "gigabytes" => GIB,
        _ => return Err(format!("unknown unit \"{unit}\": write a size such as \"256MiB\"")),
    };

    match (number * scale as f64) as u64 {
        bytes @ 1..=LARGEST => Ok(bytes),
        _ => Err(format!("\"{}\" is out of range: a size is from 1 byte to 1024 GiB", text.trim())),
    }
}

/// Returns the milliseconds, to the microsecond.
pub fn millis(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1e3
}

/// Writes a number with at most `decimals` decimals, and no zeros at their end.
fn trimmed(number: f64, decimals: usize) -> String {
    let text = format!("{number:.decimals$}");
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

pub fn show_millis(ms: f64) -> String {
    match ms {
        ..9.95 => format!("{} ms", trimmed(ms, 1)),
        ..999.5 => format!("{ms:.0} ms"),
        _ => format!("{} s", trimmed(ms / 1e3, 2)),
    }
}

/// Writes a time of any length to two or three digits, in the unit that fits.
pub fn show_estimate(ms: f64) -> String {
    const UNITS: [(&str, f64, f64); 6] = [
        ("ms", 1.0, 999.5),
        ("s", 1e3, 119.5),
        ("min", 60e3, 119.5),
        ("h", 3600e3, 47.5),
        ("days", 86_400e3, 729.5),
        ("years", 31_557_600e3, 999.5),
    ];
    for (unit, scale, most) in UNITS {
        let count = ms / scale;
        if count < most {
            return format!("{} {unit}", trimmed(count, usize::from(count < 9.95)));
        }
    }
    "over 1,000 years".into()
}

/// Writes a count with a comma between thousands.
pub fn show_count(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", show_count(count / 1000), count % 1000),
    }
}

pub fn show_duration(duration: Duration) -> String {
    show_millis(millis(duration))
}

pub fn show_size(bytes: u64) -> String {
    let (scale, unit) = match bytes {
        ..KIB => (1, "B"),
        KIB..MIB => (KIB, "KiB"),
        MIB..GIB => (MIB, "MiB"),
        _ => (GIB, "GiB"),
    };

    let number = bytes as f64 / scale as f64;
    let decimals = if number < 100.0 { 1 } else { 0 };
    format!("{} {unit}", trimmed(number, decimals))
}

pub fn show_score(score: f64) -> String {
    trimmed(score, 4)
}

/// Writes a raw value exactly if it is whole, and else to six decimals or six digits, whichever is more.
pub fn show_value(value: f64) -> String {
    let size = value.abs();
    if size >= 1e19 || (size > 0.0 && size < 1e-6) {
        return format!("{value:.5e}");
    }
    let decimals = if size > 0.0 && size < 0.1 { 5 - size.log10().floor() as i32 } else { 6 };
    let text = trimmed(size, decimals as usize);
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    format!("{}{}{fraction}", if value < 0.0 { "-" } else { "" }, show_count(whole.parse().unwrap_or(0)))
}

/// Writes a share as a percentage. Only the best value itself is shown as 100%.
pub fn show_share(share: f64) -> String {
    format!("{:.2}%", if share < 1.0 { (share * 100.0).min(99.99) } else { 100.0 })
}

/// Writes a change as a percentage with its sign, and with more decimals if it is small.
pub fn show_change(change: f64) -> String {
    let percent = change * 100.0 + 0.0;
    let decimals = if percent == 0.0 { 2 } else { (1 - percent.abs().log10().floor() as i32).clamp(2, 6) };
    format!("{percent:+.*}%", decimals as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_as_people_type_them() {
        for text in ["1.5", "1.5S", "1,5s", "1500 ms", " 1.5 seconds ", "1_500ms"] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(1500)), "{text}");
        }
    }

    #[test]
    fn doubtful_times_ask_what_was_meant() {
        for text in ["2000", "1,000ms"] {
            assert!(parse_duration(text).unwrap_err().contains("did you mean"), "{text}");
        }
        for text in ["", "0", "-1s", "1e400", "2 parsecs", "0.0001ms", "99999h", "1.2.3s"] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_are_powers_of_two() {
        for text in ["256", "256MB", "256 mb", "256MiB", "0.25 GiB", "262144k"] {
            assert_eq!(parse_size(text), Ok(256 * MIB), "{text}");
        }
        assert!(parse_size("268435456").unwrap_err().contains("did you mean"));
    }

    #[test]
    fn figures_are_short() {
        assert_eq!([0.64, 12.4, 1000.0, 1214.0].map(show_millis), ["0.6 ms", "12 ms", "1 s", "1.21 s"]);
        assert_eq!([1900 * KIB, 256 * MIB].map(show_size), ["1.9 MiB", "256 MiB"]);
        assert_eq!([41_200.0, 2.4e7, 1e99].map(show_estimate), ["41 s", "6.7 h", "over 1,000 years"]);
        assert_eq!(
            [9_007_199_254_740_991.0, -1234.5, 0.000_123_456_7, 0.0].map(show_value),
            ["9,007,199,254,740,991", "-1,234.5", "0.000123457", "0"]
        );
        assert_eq!([0.999_999, 1.0].map(show_share), ["99.99%", "100.00%"]);
        assert_eq!([0.0123, -0.000_012_3, 0.0].map(show_change), ["+1.23%", "-0.0012%", "+0.00%"]);
        assert_eq!([999, 1_200_050].map(show_count), ["999", "1,200,050"]);
    }
}
