//! What a word may look like: a regular expression with no groups, whose counts may depend on the input.

use serde::Serialize;

/// A set of bytes.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub struct CharSet([u64; 4]);

/// A word matches if it is the pieces of one of these alternatives, one after another.
#[derive(Clone, Serialize)]
pub struct Pattern<Count>(pub Vec<Vec<Piece<Count>>>);

#[derive(Clone, Serialize)]
pub struct Piece<Count> {
    pub set: CharSet,
    pub least: Count,
    pub most: Option<Count>,
}

impl CharSet {
    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    pub fn bytes(self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(move |&byte| self.contains(byte))
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }

    pub fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }

    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & !other.0[index]))
    }

    pub fn count_in(&self, text: &[u8]) -> usize {
        text.iter().filter(|&&byte| self.contains(byte)).count()
    }
}

impl FromIterator<u8> for CharSet {
    fn from_iter<I: IntoIterator<Item = u8>>(bytes: I) -> Self {
        let mut set = Self::default();
        for byte in bytes {
            set.0[usize::from(byte / 64)] |= 1 << (byte % 64);
        }
        set
    }
}

impl<Count> Pattern<Count> {
    pub fn try_map<New, E>(
        &self,
        mut convert: impl FnMut(&Count) -> Result<New, E>,
    ) -> Result<Pattern<New>, E> {
        let mut piece = |Piece { set, least, most }: &Piece<Count>| {
            Ok(Piece {
                set: *set,
                least: convert(least)?,
                most: most.as_ref().map(&mut convert).transpose()?,
            })
        };
        self.0
            .iter()
            .map(|pieces| pieces.iter().map(&mut piece).collect())
            .collect::<Result<_, E>>()
            .map(Pattern)
    }

    pub fn counts(&self) -> impl Iterator<Item = &Count> {
        self.0.iter().flatten().flat_map(|piece| [Some(&piece.least), piece.most.as_ref()]).flatten()
    }

    /// Every character that a word may have.
    pub fn alphabet(&self) -> CharSet {
        self.0.iter().flatten().fold(CharSet::default(), |all, piece| all.or(piece.set))
    }
}

impl Pattern<usize> {
    pub fn matches(&self, word: &[u8]) -> bool {
        self.0.iter().any(|pieces| spells(pieces, word))
    }
}

/// The least and the most characters that these pieces take.
pub fn length_of(pieces: &[Piece<usize>]) -> (usize, usize) {
    pieces.iter().fold((0, 0), |(least, most): (usize, usize), piece| {
        (least.saturating_add(piece.least), most.saturating_add(piece.most.unwrap_or(usize::MAX)))
    })
}

/// This takes time in proportion to the word's length for each piece, and never backtracks.
fn spells(pieces: &[Piece<usize>], word: &[u8]) -> bool {
    let (least, most) = length_of(pieces);
    if !(least..=most).contains(&word.len()) {
        return false;
    }
    if let [only] = pieces {
        return word.iter().all(|&byte| only.set.contains(byte));
    }

    // For each length, this says whether the pieces so far can spell that much of the word.
    let mut reached = vec![false; word.len() + 1];
    reached[0] = true;
    for piece in pieces {
        let mut next = vec![false; word.len() + 1];
        let (mut run_start, mut latest_start) = (0, None);
        for end in 0..=word.len() {
            if end > 0 && !piece.set.contains(word[end - 1]) {
                run_start = end;
            }
            latest_start = end.checked_sub(piece.least).filter(|&start| reached[start]).or(latest_start);
            next[end] = latest_start
                .is_some_and(|start| start >= run_start && piece.most.is_none_or(|most| end - start <= most));
        }
        reached = next;
    }
    reached[word.len()]
}
