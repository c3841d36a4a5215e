//! Going through the layout, and giving each value. A row that gets stuck is tried again.

use super::attempt::{Attempt, Halt};
use super::numbers::bytes_of;
use super::shape::Sizes;
use crate::input::spec::expr::{Expr, VariableId};
use crate::input::spec::plan::interval::Interval;
use crate::input::spec::plan::{Budget, Relation};
use crate::input::spec::values::Mark;
use crate::input::spec::{MOST_BYTES, Part, Repeat, write};

const ROW_TRIES: usize = 64;
/// Each row that is kept earns this many failed tries.
const PATIENCE_PER_ROW: i64 = 16;

/// What is left of a budget in the present list.
#[derive(Clone, Copy)]
struct Account {
    budget: usize,
    left: i128,
    /// What any one row can add.
    term: Interval,
    /// All rows get the same share.
    is_even: bool,
}

impl Attempt<'_> {
    pub fn fill(&mut self, parts: &[Part]) -> Result<(), Halt> {
        for part in parts {
            match part {
                Part::Literal(token) => self.add_bytes(token.len() as u64 + 1)?,
                Part::Value(id) if self.plan.spec.variables[*id].is_word() => self.word(*id)?,
                Part::Value(id) => {
                    let value = self.number(*id, Interval::ANY)?;
                    self.add_bytes(bytes_of(value as i64))?;
                }
                Part::Line(fields) => self.fill(fields)?,
                Part::Repeat(repeat) => self.repeat(repeat)?,
                Part::OneOf { choice, branches } => {
                    self.number(*choice, Interval::ANY)?;
                    branches.iter().try_for_each(|(_, branch)| self.repeat(branch))?;
                }
            }
        }
        Ok(())
    }

    fn repeat(&mut self, repeat: &Repeat) -> Result<(), Halt> {
        if let Some(counter) = repeat.counter {
            self.number(counter, Interval::ANY)?;
        }
        let count = match self.values.evaluate(&self.plan.spec.levels[repeat.level].count) {
            Ok(count) if count > i128::from(MOST_BYTES / 2) => return Err(Halt::TooLarge),
            Ok(count @ 0..) => count as usize,
            _ => return Err(Halt::Stuck(repeat.counter)),
        };
        let rows = self.values.open(repeat.level, count);
        self.begin_structures(repeat.start);
        let mut accounts = self.accounts(repeat.start);
        if accounts.is_empty() && count > 1 && self.fill_by_columns(repeat, count)? {
            self.sort_rows(repeat.start);
            return Ok(());
        }
        let (mut mark, outer_retries) = (Mark::default(), self.retries);
        for row in rows.clone() {
            self.values.rows[repeat.level] = row;
            self.values.mark(&mut mark);
            let (bytes, mut tries) = (self.bytes, 0);
            // A retry of the rows around this one has made new proposals, and those are to be followed.
            self.retries = if self.has_proposals(repeat) { 0 } else { outer_retries };
            while let Err(halt) = self.row(repeat, &accounts, rows.end - row) {
                tries += 1;
                if matches!(halt, Halt::TooLarge) || tries == ROW_TRIES || self.patience <= 0 {
                    return Err(halt);
                }
                self.patience -= 1 + self.values.cut_back(&mark) as i64;
                (self.retries, self.bytes) = (outer_retries + tries, bytes);
            }
            for account in &mut accounts {
                let term = self.values.evaluate(&self.plan.budgets[account.budget].term);
                account.left = account.left.saturating_sub(term.unwrap_or(0));
            }
            self.patience += PATIENCE_PER_ROW * i64::from(outer_retries == 0);
            self.add_bytes(u64::from(self.bytes == bytes))?;
        }
        self.retries = outer_retries;
        self.sort_rows(repeat.start);
        Ok(())
    }

    /// Most lists are numbers that depend on nothing in their rows. No such row can get stuck, so those are made a
    /// column at a time, which is several times as fast. Returns whether this list is of that kind.
    fn fill_by_columns(&mut self, repeat: &Repeat, count: usize) -> Result<bool, Halt> {
        let (fields, _) = repeat.fields();
        let free = |field: &Part| match field {
            &Part::Value(id) if self.plan.is_free(id, repeat.start) => Some(id),
            _ => None,
        };
        let columns = fields.iter().map(free).collect::<Option<Vec<_>>>();
        let Some(columns) = columns.filter(|it| !it.is_empty() && repeat.sentinel.is_none()) else {
            return Ok(false);
        };
        for id in columns {
            self.column(id, count)?;
        }
        self.patience += PATIENCE_PER_ROW * count as i64 * i64::from(self.retries == 0);
        Ok(true)
    }

    fn has_proposals(&self, repeat: &Repeat) -> bool {
        self.plan.structures.iter().any(|it| it.path.last() == Some(&repeat.level) && !it.columns.is_empty())
    }

    /// `rows_left` includes this row.
    fn row(&mut self, repeat: &Repeat, accounts: &[Account], rows_left: usize) -> Result<(), Halt> {
        for account in accounts {
            self.values.shares[account.budget] = Some(self.share(account, rows_left as i128));
        }
        self.fill(&repeat.body)?;
        match (&repeat.sentinel, repeat.body.first()) {
            (Some(sentinel), Some(Part::Line(fields)))
                if write::line(&mut self.values, fields) == sentinel.as_bytes() =>
            {
                Err(Halt::Stuck(repeat.counter))
            }
            _ => Ok(()),
        }
    }

    fn accounts(&mut self, start: usize) -> Vec<Account> {
        let plan = self.plan;
        let mut accounts = Vec::new();
        for (index, Budget { limit, term, level, .. }) in
            plan.budgets.iter().enumerate().filter(|(_, it)| it.start == start)
        {
            self.values.shares[index] = None;
            let Ok(left) = self.values.evaluate(limit) else { continue };
            let mut interval_of = |id: VariableId| {
                let variable = &plan.spec.variables[id];
                if plan.spec.is_within(variable.level, *level) || variable.order > start {
                    return plan.interval_before(start, id, &mut self.values);
                }
                let known = self.values.evaluate(&Expr::Variable(id));
                known.map_or(plan.rules[id].range, |value| Interval::new(value, value))
            };
            let term = Interval::of(term, plan.spec, &mut interval_of);
            let is_even = self.sizes == Sizes::Largest && plan.is_of_sizes(index);
            accounts.push(Account { budget: index, left, term, is_even });
        }
        accounts
    }

    /// The most or the least that this row may add, or what it must add. That always leaves the later rows a way.
    fn share(&mut self, account: &Account, rows: i128) -> i128 {
        let (Account { left, term, .. }, relation) = (*account, self.plan.budgets[account.budget].relation);
        let after = |each: i128| left.saturating_sub(each.saturating_mul(rows - 1));
        let (least, most) = (after(term.most), after(term.least));
        let slack = most.saturating_sub(term.least).clamp(0, u64::MAX.into());
        let portion = match relation {
            Relation::AtLeast => return least,
            Relation::AtMost if least >= term.most || self.retries % 2 == 1 => return most,
            // What cannot be divided goes to a row by chance.
            _ if slack < rows || rows == 1 || (account.is_even && self.retries == 0) => {
                slack / rows + i128::from((self.random.below(rows as usize) as i128) < slack % rows)
            }
            _ => self.random.within(Interval::new(0, slack.min(2 * slack / rows))),
        };
        let share = term.least.saturating_add(portion).min(term.most).min(most);
        if relation == Relation::Exactly { share.max(least) } else { share }
    }
}
