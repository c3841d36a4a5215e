//! The values of one input, as a column for each variable, and what expressions come to on them.

use std::cmp::Ordering;
use std::ops::Range;

use super::expr::{Expr, Fold, LevelId, Operator, Undefined, VariableId};
use super::pattern::Pattern;
use super::{Key, Kind, ROOT, Spec};

/// A row is known by its place among all the rows of its level, whichever rows of the parent those belong to.
pub struct Values<'a> {
    pub spec: &'a Spec,
    /// For each variable, its value in each row of its level.
    pub columns: Vec<Vec<i64>>,
    /// For each level, where the rows of each row of its parent start, and then where the last of those end.
    starts: Vec<Vec<u32>>,
    /// The characters of all texts. A text's value is a handle: its start in the upper half, and its length below.
    characters: Vec<u8>,
    /// For each level, the present row.
    pub rows: Vec<usize>,
    /// The values of [`Expr::Share`].
    pub shares: Vec<Option<i128>>,
    /// For each fold, the row of its parent level for which it was last worked out, and the result.
    folds: Vec<Option<(usize, Result<i128, Undefined>)>>,
}

/// The lengths of all that [`Values`] holds, to which it can be cut back.
#[derive(Default)]
pub struct Mark(Vec<usize>);

pub fn handle(start: usize, length: usize) -> i64 {
    (start as i64) << 32 | length as i64
}

impl<'a> Values<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        Self {
            spec,
            columns: vec![Vec::new(); spec.variables.len()],
            starts: vec![vec![0]; spec.levels.len()],
            characters: spec.literals.clone(),
            rows: vec![0; spec.levels.len()],
            shares: Vec::new(),
            folds: Vec::new(),
        }
    }

    #[inline]
    pub fn get(&self, variable: VariableId) -> i64 {
        self.columns[variable][self.rows[self.spec.variables[variable].level]]
    }

    pub fn text(&self, handle: i64) -> &[u8] {
        &self.characters[(handle >> 32) as usize..][..handle as u32 as usize]
    }

    /// Gives a word and its measures their values in the next row.
    pub fn push_word(&mut self, variable: VariableId, word: &[u8]) {
        self.columns[variable].push(handle(self.characters.len(), word.len()));
        self.characters.extend_from_slice(word);
        for &measure in self.spec.variables[variable].measures() {
            let value = match &self.spec.variables[measure].kind {
                Kind::Tally { set, .. } => set.count_in(word),
                _ => word.len(),
            };
            self.columns[measure].push(value as i64);
        }
    }

    /// The first row that a level has in the present row of its parent.
    pub fn first_row(&self, level: LevelId) -> usize {
        self.starts[level][self.rows[self.spec.levels[level].parent]] as usize
    }

    /// Gives a level its rows in the present row of its parent, unless a list in step with this one has done so.
    pub fn open(&mut self, level: LevelId, count: usize) -> Range<usize> {
        let first = self.first_row(level);
        if self.starts[level].len() == self.rows[self.spec.levels[level].parent] + 1 {
            self.starts[level].push((first + count) as u32);
        }
        first..first + count
    }

    /// The rows that a level has in the present row of its parent.
    pub fn rows_of(&self, level: LevelId) -> Range<usize> {
        self.rows_below(level, self.rows[self.spec.levels[level].parent]).unwrap_or_default()
    }

    fn rows_below(&self, level: LevelId, parent_row: usize) -> Option<Range<usize>> {
        let starts = &self.starts[level];
        Some(*starts.get(parent_row)? as usize..*starts.get(parent_row + 1)? as usize)
    }

    /// Makes each row that `path` leads to the present one in turn, until `visit` fails. That row then stays so.
    pub fn each_row<E>(
        &mut self,
        path: &[LevelId],
        visit: &mut impl FnMut(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some((&level, below)) = path.split_first() else { return visit(self) };
        let present = self.rows[level];
        for row in self.rows_of(level) {
            self.rows[level] = row;
            if below.is_empty() { visit(self)? } else { self.each_row(below, visit)? }
        }
        self.rows[level] = present;
        Ok(())
    }

    /// Makes a row the present one, along with the rows around it.
    pub fn go_to(&mut self, level: LevelId, mut row: usize) {
        for level in self.spec.levels_around(level).filter(|&level| level != ROOT) {
            self.rows[level] = row;
            row = self.starts[level].partition_point(|&start| start as usize <= row) - 1;
        }
    }

    pub fn mark(&self, mark: &mut Mark) {
        mark.0.clear();
        mark.0.extend(self.columns.iter().map(Vec::len).chain(self.starts.iter().map(Vec::len)));
        mark.0.push(self.characters.len());
    }

    /// Returns how many values and characters were dropped.
    pub fn cut_back(&mut self, mark: &Mark) -> usize {
        let before = self.size();
        let mut lengths = mark.0.iter().copied();
        for (column, length) in self.columns.iter_mut().zip(&mut lengths) {
            column.truncate(length);
        }
        for (starts, length) in self.starts.iter_mut().zip(&mut lengths) {
            starts.truncate(length);
        }
        self.characters.truncate(lengths.next().unwrap_or_default());
        self.forget_folds();
        before - self.size()
    }

    /// This must follow any change to a value that a fold may have read.
    pub fn forget_folds(&mut self) {
        self.folds.clear();
    }

    pub fn size(&self) -> usize {
        self.columns.iter().map(Vec::len).sum::<usize>() + self.characters.len()
    }

    pub fn evaluate(&mut self, expr: &Expr) -> Result<i128, Undefined> {
        match expr {
            Expr::Constant(value) => Ok(*value),
            Expr::Variable(variable) => {
                let row = self.rows[self.spec.variables[*variable].level];
                self.columns[*variable].get(row).map(|&value| value.into()).ok_or(Undefined::Absent)
            }
            Expr::Index(level) => Ok(self.rows[*level] as i128 - self.first_row(*level) as i128 + 1),
            Expr::Element(variable, indices) => {
                let row = self.row_at(self.spec.variables[*variable].level, indices)?;
                self.columns[*variable].get(row).map(|&value| value.into()).ok_or(Undefined::Absent)
            }
            Expr::Unary(function, operand) => Ok(function.apply(self.evaluate(operand)?)),
            Expr::Binary(operator, operands) => self.binary(*operator, operands),
            Expr::Fold(fold) => self.fold(fold),
            Expr::Share { budget, .. } => {
                self.shares.get(*budget).copied().flatten().ok_or(Undefined::Absent)
            }
        }
    }

    pub fn holds(&mut self, condition: &Expr) -> bool {
        !matches!(self.evaluate(condition), Ok(0) | Err(Undefined::Arithmetic))
    }

    fn binary(&mut self, operator: Operator, [left, right]: &[Expr; 2]) -> Result<i128, Undefined> {
        let a = self.evaluate(left)?;
        match operator {
            Operator::And if a == 0 => return Ok(0),
            Operator::Or if a != 0 => return Ok(1),
            _ => {}
        }
        let b = self.evaluate(right)?;
        match operator {
            Operator::CompareTexts => Ok(self.text(a as i64).cmp(self.text(b as i64)) as i128),
            Operator::Character if (1..=self.text(a as i64).len() as i128).contains(&b) => {
                Ok(handle((a >> 32) as usize + b as usize - 1, 1).into())
            }
            _ => operator.apply(a, b),
        }
    }

    fn row_at(&mut self, level: LevelId, indices: &[Expr]) -> Result<usize, Undefined> {
        let Some((index, outer)) = indices.split_last() else { return Ok(self.rows[level]) };
        let parent_row = self.row_at(self.spec.levels[level].parent, outer)?;
        let index = usize::try_from(self.evaluate(index)?).ok().and_then(|index| index.checked_sub(1));
        index.and_then(|index| self.rows_below(level, parent_row)?.nth(index)).ok_or(Undefined::Absent)
    }

    /// The result is kept, since a constraint such as `a <= sum(a) / 2` asks for it in every row.
    fn fold(&mut self, fold: &Fold) -> Result<i128, Undefined> {
        let parent_row = self.rows[self.spec.levels[fold.level].parent];
        self.folds.resize(self.folds.len().max(fold.id + 1), None);
        if let Some((_, result)) = self.folds[fold.id].filter(|(row, _)| *row == parent_row) {
            return result;
        }
        let mut result = if fold.operator == Operator::Add { Ok(0) } else { Err(Undefined::Absent) };
        _ = self.each_row(&[fold.level], &mut |values| {
            result = match (result, values.evaluate(&fold.term)) {
                (Err(Undefined::Arithmetic), _) | (_, Err(Undefined::Absent)) => result,
                (Ok(so_far), Ok(term)) => fold.operator.apply(so_far, term),
                (_, term) => term,
            };
            Ok::<_, ()>(())
        });
        self.folds[fold.id] = Some((parent_row, result));
        result
    }

    /// A pattern with its counts as they are in the present row. A negative count is an error.
    pub fn pattern(&mut self, pattern: &Pattern<Expr>) -> Result<Pattern<usize>, Undefined> {
        pattern.try_map(|count| match self.evaluate(count)? {
            ..0 => Err(Undefined::Arithmetic),
            count => Ok(usize::try_from(count).unwrap_or(usize::MAX)),
        })
    }

    /// For each key, its value in each row that `path` leads to. A key with no value counts as 0.
    pub fn key_columns(&mut self, keys: &[Key], path: &[LevelId]) -> Vec<Vec<i64>> {
        if let Some(columns) = self.stored_columns(keys, path) {
            return columns.into_iter().map(<[_]>::to_vec).collect();
        }
        let mut columns = vec![Vec::new(); keys.len()];
        _ = self.each_row(path, &mut |values| {
            for (key, column) in keys.iter().zip(&mut columns) {
                let value = values.evaluate(&key.expr).unwrap_or(0);
                column.push(value.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
            }
            Ok::<_, ()>(())
        });
        columns
    }

    /// This is as [`Self::key_columns`], and copies nothing. But it needs keys that are plain variables of one list.
    pub fn stored_columns(&self, keys: &[Key], path: &[LevelId]) -> Option<Vec<&[i64]>> {
        let stored = |key: &Key| match key.expr {
            Expr::Variable(id) if path == [self.spec.variables[id].level] => {
                self.columns[id].get(self.rows_of(path[0]))
            }
            _ => None,
        };
        keys.iter().map(stored).collect()
    }

    /// The order of two rows of [`Self::key_columns`].
    pub fn order(&self, keys: &[Key], columns: &[Vec<i64>], a: usize, b: usize) -> Ordering {
        let mut orders = keys.iter().zip(columns).map(|(key, column)| {
            if key.is_text {
                self.text(column[a]).cmp(self.text(column[b]))
            } else {
                column[a].cmp(&column[b])
            }
        });
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}
