//! What the system tells of the processor.

use std::sync::LazyLock;

use crate::units::KIB;

/// The size of its largest cache, if that is known.
pub static CACHE_SIZE: LazyLock<Option<u64>> = LazyLock::new(|| {
    let size = |index: u32| -> Option<u64> {
        let text = std::fs::read_to_string(format!("/sys/devices/system/cpu/cpu0/cache/index{index}/size"));
        Some(text.ok()?.trim().strip_suffix('K')?.parse::<u64>().ok()? * KIB)
    };
    (0..).map_while(size).max()
});
