//! `judge clean`.

use anyhow::Result;

use crate::cache::Cache;
use crate::files::shown;
use crate::report::console::Console;
use crate::report::doc::Doc;
use crate::units::show_size;

pub fn main() -> Result<u8> {
    let (console, cache) = (Console::new(false), Cache::open(u64::MAX)?);
    console.print(
        Doc::default()
            .text(format!("removed {} from {}", show_size(cache.clear()?), shown(cache.root())))
            .end(),
    );
    console.finish().map(|()| 0)
}
