//! Making one word: first its length and its tallies, which are numbers like any others, and then its characters.

use super::attempt::{Attempt, Halt};
use super::shape::{Spot, Spread};
use crate::input::spec::Kind;
use crate::input::spec::expr::VariableId;
use crate::input::spec::pattern::{CharSet, Piece, length_of};
use crate::input::spec::plan::interval::Interval;
use crate::input::spec::values::Mark;

const TRIES: usize = 20;

impl Attempt<'_> {
    pub fn word(&mut self, id: VariableId) -> Result<(), Halt> {
        let (mut mark, retries, bytes) = (Mark::default(), self.retries, self.bytes);
        self.values.mark(&mut mark);
        let mut made = self.try_word(id);
        while matches!(made, Err(Halt::Stuck(_))) && self.retries < retries + TRIES && self.patience > 0 {
            self.patience -= 1 + self.values.cut_back(&mark) as i64;
            (self.retries, self.bytes) = (self.retries + 1, bytes);
            made = self.try_word(id);
        }
        self.retries = retries;
        made
    }

    fn try_word(&mut self, id: VariableId) -> Result<(), Halt> {
        let (plan, stuck) = (self.plan, Halt::Stuck(Some(id)));
        let measures = plan.spec.variables[id].measures();
        // A group's pattern comes after the general one, and is the narrower.
        let (own, others) = plan.rules[id].patterns.split_last().ok_or(stuck)?;
        let pattern = self.values.pattern(own).map_err(|_| stuck)?;
        let lengths =
            |pieces: &[Piece<usize>]| Interval::new(length_of(pieces).0 as i128, length_of(pieces).1 as i128);
        let allowed = plan.interval(measures[0], &mut self.values);
        let fitting: Vec<_> =
            pattern.0.iter().filter(|pieces| !lengths(pieces).and(allowed).is_empty()).collect();
        let last = fitting.len().checked_sub(1).ok_or(stuck)?;
        let spread = self.spread(id);
        let pieces =
            fitting[spread.pick(Interval::new(0, last as i128), self.spot(id), &mut self.random) as usize];

        let length = self.number(measures[0], lengths(pieces))?;
        self.add_bytes(length as u64 + 1)?;
        let mut tallies = Vec::new();
        for &measure in &measures[1..] {
            let Kind::Tally { set, .. } = plan.spec.variables[measure].kind else { continue };
            tallies.push((set, self.number(measure, Interval::ANY)? as usize));
        }
        let word = self.spell(id, pieces, length as usize, &tallies);
        for &measure in measures {
            self.values.columns[measure].pop();
        }
        self.values.push_word(id, &word);

        // Where sets overlap, a tally may have come out otherwise than was meant.
        let are_tallies_fine = measures[1..].iter().all(|&measure| {
            plan.interval(measure, &mut self.values).contains(self.values.get(measure).into())
                && self.allows_last(measure)
        });
        let matches =
            others.iter().all(|other| self.values.pattern(other).is_ok_and(|other| other.matches(&word)));
        if !(are_tallies_fine && matches && self.allows_last(id)) {
            return Err(stuck);
        }
        self.note_keys(id);
        Ok(())
    }

    fn spell(
        &mut self,
        id: VariableId,
        pieces: &[Piece<usize>],
        length: usize,
        tallies: &[(CharSet, usize)],
    ) -> Vec<u8> {
        let tallied = tallies.iter().fold(CharSet::default(), |all, (set, _)| all.or(*set));
        let (spread, spot) = (self.spread(id), self.spot(id));
        let (mut word, mut sets) = (Vec::with_capacity(length), Vec::new());
        for (index, piece) in pieces.iter().enumerate() {
            let (left, (later_least, later_most)) = (length - word.len(), length_of(&pieces[index + 1..]));
            let own = Interval::new(piece.least as i128, piece.most.unwrap_or(left) as i128);
            let count = self.random.within(
                own.and(Interval::new(left.saturating_sub(later_most) as i128, (left - later_least) as i128)),
            );

            let plain = Some(piece.set.without(tallied)).filter(|set| !set.is_empty()).unwrap_or(piece.set);
            let characters: Vec<_> = plain.bytes().collect();
            // A small alphabet makes for repeats, as small numbers do.
            let most = self.magnitude.map_or(i128::MAX, |it| it.max(1)).min(characters.len() as i128 - 1);
            for _ in 0..count {
                let spot = Spot { row: word.len(), rows: length, ..spot };
                let spread = if spread == Spread::Wide { Spread::Uniform } else { spread };
                word.push(characters[spread.pick(Interval::new(0, most), spot, &mut self.random) as usize]);
            }
            sets.push((word.len(), piece.set));
        }

        let mut free: Vec<_> = (0..if tallies.is_empty() { 0 } else { length as u32 }).collect();
        if !matches!(spread, Spread::Rising | Spread::Falling) {
            self.random.shuffle(&mut free);
        }
        for &(set, count) in tallies {
            let mut left = count;
            let choices: Vec<Vec<_>> = sets.iter().map(|(_, own)| own.and(set).bytes().collect()).collect();
            free.retain(|&position| {
                let choices = &choices[sets.partition_point(|(end, _)| *end <= position as usize)];
                let is_taken = left > 0 && !choices.is_empty();
                if is_taken {
                    (word[position as usize], left) = (self.random.choice(choices), left - 1);
                }
                !is_taken
            });
        }
        word
    }
}
