//! Characters that come with test data copied from a web page or saved by an old editor. They look
//! like plain ones, or like nothing, and no program reads them so.

use std::path::Path;

use super::data::Data;
use crate::model::cause::Remark;
use crate::text::LOOKALIKES;
use crate::units::MIB;

/// Larger tests are generated, not pasted.
const SEARCHED_BYTES: u64 = MIB;

/// Finds the first such character, unless other text is not ASCII either, as in a problem about such text.
pub fn find(data: &Data, path: &Path) -> Option<Remark> {
    let bytes = data.head(SEARCHED_BYTES).ok()?;
    if bytes.is_ascii() && !bytes.contains(&0x1a) {
        return None;
    }
    let text = String::from_utf8_lossy(&bytes);
    let is_odd = |character: char| LOOKALIKES.iter().any(|(odd, ..)| *odd == character);
    if !text.chars().all(|character| character.is_ascii() || is_odd(character)) {
        return None;
    }

    let (at, character) = text.char_indices().find(|&(_, character)| is_odd(character))?;
    let line = text[..at].matches('\n').count() + 1;
    Some(Remark::OddCharacter { character, path: path.into(), line })
}
