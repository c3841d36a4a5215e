//! The search itself: the first case that fails, whether cases stand alone, and whether that one does.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::FoundCase;
use super::cuts::{Cuts, WholeTest};
use super::outputs::{
    beyond, has_same_tokens, length_of_lines, length_of_tokens, line_count, start_of_tail, token_count,
    without_number,
};
use super::reruns::{Rerun, Reruns};
use crate::input::cases::Counted;

/// The case before a failing one is suspected of having printed up to this many lines too few.
const MOST_MISSING_LINES: usize = 3;

/// `crashes` says whether the failure is a crash, or a wrong answer. With `stated_cuts`, which a spec gives, none are guessed.
pub fn search(
    reruns: &mut Reruns,
    input: &Counted,
    stated_cuts: Option<Vec<usize>>,
    answer: &[u8],
    crashes: bool,
) -> Option<FoundCase> {
    if !answer.is_empty() && token_count(answer) < input.count {
        return None;
    }
    let whole = reruns.on(input.with_count(input.count))?;
    let ends_as_before = if crashes { whole.has_crashed } else { whole.has_ended_well };
    if !ends_as_before {
        return None;
    }

    let test = WholeTest { input, answer, whole: &whole };
    if let Some(ends) = stated_cuts {
        let mut search = CaseFinder { reruns, test, cuts: Cuts::Known(ends) };
        return search.find().filter(|_| !search.has_equal_cases_with_unequal_answers());
    }
    for sections in [1, 2] {
        let mut findings = Vec::new();
        for ends in input.guess_cuts(sections, || !reruns.budget.is_spent()) {
            let mut search = CaseFinder { reruns, test, cuts: Cuts::Known(ends) };
            if let Some(found) = search.find() {
                if search.has_equal_cases_with_unequal_answers() {
                    return None;
                }
                findings.push((search.are_cuts_tight(found.number), found));
            }
        }
        // A small input fits several shapes, of which the solution's reading may favour one.
        if findings.iter().any(|(is_tight, _)| *is_tight) {
            findings.retain(|(is_tight, _)| *is_tight);
        }
        if let Some((_, found)) = findings.pop() {
            return findings.iter().all(|(_, other)| other.alone == found.alone).then_some(found);
        }
    }
    CaseFinder { reruns, test, cuts: Cuts::Measured(HashMap::new()) }.find()
}

/// Cases are counted from 0 here. Each method gives `None` where a claim could not be confirmed.
struct CaseFinder<'r, 'a> {
    reruns: &'r mut Reruns<'a>,
    test: WholeTest<'r>,
    cuts: Cuts,
}

impl CaseFinder<'_, '_> {
    fn find(&mut self) -> Option<FoundCase> {
        let case = self.first_failing()?;
        let before = self.output_of_first(case)?;
        let with_it = self.first(case + 1)?;
        let in_sequence = beyond(&before, &with_it.output);
        // More cases must only add to the output; a crash may lose what was still in a buffer.
        if !self.crashes() {
            in_sequence.and(beyond(&with_it.output, &self.test.whole.output))?;
        }
        let in_sequence = in_sequence.unwrap_or_default();
        let alone = self.input_of(case..case + 1)?;
        self.confirm_cuts(case)?;

        let start = self.answer_end(case);
        let end = self.failing_answer_end(case, start)?;
        let rerun = self.reruns.on(alone.clone())?;
        let fails_alone = match start {
            _ if rerun.has_crashed => true,
            _ if !rerun.has_ended_well => return None,
            Some(start) => !self.is_right(alone.clone(), &rerun.output, start, end)?,
            // The start of its answer may be unknown only because the time ran out.
            None if self.reruns.budget.is_spent() => return None,
            None => false,
        };

        let fails_alike = rerun.has_crashed == self.crashes()
            && (self.crashes() || has_same_tokens(&rerun.output, in_sequence));
        let is_independent = match case {
            0 => fails_alike && self.does_later_case_stand_alone(case)?,
            1 => !fails_alone || fails_alike || self.does_later_case_stand_alone(case)?,
            _ => self.do_earlier_cases_stand_alone(case)?,
        };
        if !is_independent || (!fails_alone && (case == 0 || fails_alike)) {
            return None;
        }

        let mut found = FoundCase {
            number: case + 1,
            of: self.test.input.count,
            smallest: alone.clone(),
            alone,
            fails_alone,
            fails_after: None,
            expected: start.zip(end).map(|(start, end)| self.test.answer[start..end].to_vec()),
            output: if fails_alone { rerun.output.clone() } else { in_sequence.to_vec() },
        };
        if !fails_alone {
            found.smallest = self.input_of(0..case + 1)?;
            self.find_earlier_cases(case, &rerun.output, &mut found);
        }
        Some(found)
    }

    fn crashes(&self) -> bool {
        self.test.whole.has_crashed
    }

    fn has_line_for_each_case(&self) -> bool {
        line_count(self.test.answer) == self.test.input.count
    }

    fn first(&mut self, count: usize) -> Option<Rc<Rerun>> {
        self.reruns.on(self.cuts.first_cases(self.test.input, count))
    }

    fn output_of_first(&mut self, count: usize) -> Option<Vec<u8>> {
        if count == 0 {
            return Some(Vec::new());
        }
        let rerun = self.first(count)?;
        rerun.has_ended_well.then(|| rerun.output.clone())
    }

    fn input_of(&mut self, cases: Range<usize>) -> Option<Vec<u8>> {
        self.joined(&[cases])
    }

    fn joined(&mut self, cases: &[Range<usize>]) -> Option<Vec<u8>> {
        let mut parts = Vec::new();
        for range in cases {
            let start = self.cuts.end_of(self.reruns, self.test, range.start)?;
            let end = self.cuts.end_of(self.reruns, self.test, range.end)?;
            parts.push((start < end).then_some(start..end)?);
        }
        Some(self.test.input.text(cases.iter().map(Range::len).sum(), &parts))
    }

    fn first_failing(&mut self) -> Option<usize> {
        let (mut passing, mut failing) = (0, self.test.input.count);
        if !self.crashes() && self.is_whole_right()? {
            return None;
        }
        while passing + 1 < failing {
            let count = passing.midpoint(failing);
            if self.do_first_pass(count)? {
                passing = count;
            } else {
                failing = count;
            }
        }
        Some(passing)
    }

    /// A solution that does not always do the same may be right this time.
    fn is_whole_right(&mut self) -> Option<bool> {
        let WholeTest { input, answer, whole } = self.test;
        self.reruns.is_right(input.with_count(input.count), &whole.output, answer)
    }

    fn do_first_pass(&mut self, count: usize) -> Option<bool> {
        let rerun = self.first(count)?;
        if self.crashes() && rerun.has_crashed {
            return Some(false);
        }
        if !rerun.has_ended_well {
            return None;
        }
        if self.crashes() {
            return Some(true);
        }
        self.are_first_right(count)
    }

    fn are_first_right(&mut self, count: usize) -> Option<bool> {
        let output = self.output_of_first(count)?;
        let end = self.has_line_for_each_case().then(|| length_of_lines(self.test.answer, count)).flatten();
        self.is_right(self.cuts.first_cases(self.test.input, count), &output, 0, end)
    }

    /// Without an `end`, the output must be right as far as it goes.
    fn is_right(&mut self, input: Vec<u8>, output: &[u8], start: usize, end: Option<usize>) -> Option<bool> {
        let rest = &self.test.answer[start..];
        let length = match end {
            Some(end) => Some(end - start),
            None if !self.reruns.has_checker() => {
                length_of_tokens(rest, token_count(output)).filter(|&length| length > 0)
            }
            None if self.has_answers_lines() => length_of_lines(rest, line_count(output)),
            // A checker reads as much of the answer as it needs.
            None => Some(rest.len()),
        };
        match length {
            Some(length) => self.reruns.is_right(input, output, &rest[..length]),
            None => Some(false),
        }
    }

    fn has_answers_lines(&self) -> bool {
        line_count(&self.test.whole.output) == line_count(self.test.answer)
    }

    /// Where the answers to the first `count` cases end, which all pass. Before a crash they may not.
    fn answer_end(&mut self, count: usize) -> Option<usize> {
        let answer = self.test.answer;
        if count == 0 || answer.is_empty() {
            return (!answer.is_empty() || self.reruns.has_checker()).then_some(0);
        }
        if self.has_line_for_each_case() {
            return length_of_lines(answer, count);
        }
        if !self.are_first_right(count)? {
            return None;
        }
        let output = self.output_of_first(count)?;
        if self.reruns.has_checker() {
            length_of_lines(answer, line_count(&output))
        } else {
            length_of_tokens(answer, token_count(&output))
        }
    }

    /// Where the answer to the failing case ends. An inner `None` says that this is not known, and need not be.
    fn failing_answer_end(&mut self, case: usize, start: Option<usize>) -> Option<Option<usize>> {
        let WholeTest { answer, whole, input } = self.test;
        if self.has_line_for_each_case() {
            return Some(length_of_lines(answer, case + 1));
        }
        if self.crashes() || answer.is_empty() {
            return Some(None);
        }

        let with_it = self.output_of_first(case + 1)?;
        let before = self.output_of_first(case)?;
        if self.has_answers_lines()
            && self.has_even_lines(case, &before)
            && self.has_even_lines(case + 1, &with_it)
        {
            return length_of_lines(answer, line_count(&with_it)).map(Some);
        }

        // If it is right a little further on, it may be the case before that has printed too little.
        let from_here = beyond(&before, &whole.output)?;
        let is_shifted = case > 0 && self.is_right_further_on(beyond(&before, &with_it)?, start?)?;
        if is_shifted || (token_count(from_here) > 0 && start_of_tail(answer, from_here).is_some()) {
            return None;
        }
        // A wrong case says nothing of how long its answer is. Only right ones after it do.
        let later = beyond(&with_it, &whole.output)?;
        if case + 1 < input.count && token_count(later) == 0 {
            return None;
        }
        match start_of_tail(answer, later) {
            Some(end) => (Some(end) > start).then_some(Some(end)),
            None => Some(None),
        }
    }

    /// Whether the first `count` cases have printed their even share of the answer's lines.
    fn has_even_lines(&self, count: usize, printed: &[u8]) -> bool {
        line_count(printed) * self.test.input.count == line_count(self.test.answer) * count
    }

    /// A checker would have seen that the case before had printed too little.
    fn is_right_further_on(&mut self, output: &[u8], start: usize) -> Option<bool> {
        if self.reruns.has_checker() {
            return Some(false);
        }
        for lines in 1..=MOST_MISSING_LINES {
            let Some(skipped) = length_of_lines(&self.test.answer[start..], lines) else { break };
            if self.is_right(Vec::new(), output, start + skipped, None)? {
                return Some(true);
            }
        }
        Some(false)
    }

    /// Equal cases with different answers are queries, whatever a solution that forgets them prints.
    fn has_equal_cases_with_unequal_answers(&self) -> bool {
        let Cuts::Known(ends) = &self.cuts else { return false };
        if !self.has_line_for_each_case() || self.reruns.has_checker() {
            return false;
        }
        let answers = self.test.answer.split(|&byte| byte == b'\n').filter(|line| token_count(line) > 0);
        let mut seen = HashMap::new();
        for (ends, answer) in ends.windows(2).zip(answers) {
            // An answer may start with its case's number.
            let answer = without_number(answer);
            if !has_same_tokens(
                seen.entry(&self.test.input.lines[ends[0]..ends[1]]).or_insert(answer),
                answer,
            ) {
                return true;
            }
        }
        false
    }

    /// The solution must not want more lines than the cuts before and after a case leave it.
    fn confirm_cuts(&mut self, case: usize) -> Option<()> {
        let last = if self.crashes() { case } else { case + 1 };
        for count in case.max(1)..=last {
            let end = self.cuts.end_of(self.reruns, self.test, count)?;
            self.test.suffices(self.reruns, count, end)?.then_some(())?;
        }
        Some(())
    }

    /// Whether the solution reads right up to the cuts around the case with this number.
    fn are_cuts_tight(&mut self, number: usize) -> bool {
        let last = if self.crashes() { number - 1 } else { number };
        (number.max(2) - 1..=last).all(|count| {
            let end = self.cuts.end_of(self.reruns, self.test, count);
            end.and_then(|end| self.test.needs_last_line(self.reruns, count, end)) == Some(true)
        })
    }

    /// What the solution prints for these cases within the test.
    fn printed_for(&mut self, cases: Range<usize>) -> Option<Vec<u8>> {
        let (before, after) = (self.output_of_first(cases.start)?, self.output_of_first(cases.end)?);
        beyond(&before, &after).filter(|piece| token_count(piece) >= cases.len()).map(Vec::from)
    }

    /// Whether these cases give by themselves what they give within the test, or their answers.
    fn stand_alone(&mut self, cases: Range<usize>) -> Option<bool> {
        let input = self.input_of(cases.clone())?;
        let rerun = self.reruns.on(input.clone())?;
        if !rerun.has_ended_well || token_count(&rerun.output) == 0 {
            return Some(false);
        }
        if self.printed_for(cases.clone()).is_some_and(|printed| has_same_tokens(&printed, &rerun.output)) {
            return Some(true);
        }
        if cases.end == self.test.input.count && start_of_tail(self.test.answer, &rerun.output).is_some() {
            return Some(token_count(self.test.answer) > token_count(&rerun.output));
        }
        match (self.answer_end(cases.start), self.answer_end(cases.end)) {
            (Some(start), Some(end)) if start < end => self.is_right(input, &rerun.output, start, Some(end)),
            _ => Some(false),
        }
    }

    /// The queries of one case can also be cut and counted, but their answers depend on those before.
    fn do_earlier_cases_stand_alone(&mut self, case: usize) -> Option<bool> {
        Some(self.stand_alone(case - 1..case)? && self.stand_alone(case / 2..case)?)
    }

    fn does_later_case_stand_alone(&mut self, case: usize) -> Option<bool> {
        let count = self.test.input.count;
        for later in [case + 1, case + 2, count - 1] {
            if later > case && later < count && self.stand_alone(later..later + 1) == Some(true) {
                return Some(true);
            }
        }
        (!self.reruns.budget.is_spent()).then_some(false)
    }

    /// Whether a case that passes alone, printing `right`, fails when only `earlier` come before it.
    fn fails_after(&mut self, earlier: Range<usize>, case: usize, right: &[u8]) -> Option<bool> {
        let before = self.input_of(earlier.clone())?;
        let before = self.reruns.on(before).filter(|rerun| rerun.has_ended_well)?;
        let input = self.joined(&[earlier, case..case + 1])?;
        let rerun = self.reruns.on(input.clone())?;
        if self.crashes() || !rerun.has_ended_well {
            return Some(self.crashes() && rerun.has_crashed);
        }
        beyond(&before.output, &rerun.output)?;
        let answer = [before.output.trim_ascii_end(), b"\n", right].concat();
        Some(!self.reruns.is_right(input, &rerun.output, &answer)?)
    }

    /// Narrows down what must come first for a case to fail, as far as the time allows.
    fn find_earlier_cases(&mut self, case: usize, right: &[u8], found: &mut FoundCase) -> Option<()> {
        // It fails after the cases from `failing` on, and not after those from `passing` on.
        let (mut failing, mut passing) = (0, case);
        let mut from = case - 1;
        while failing + 1 < passing {
            if self.fails_after(from..case, case, right)? {
                failing = from;
                found.smallest = self.input_of(from..case + 1)?;
            } else {
                passing = from;
            }
            from = failing.midpoint(passing);
        }
        if self.fails_after(failing..failing + 1, case, right)? {
            found.smallest = self.joined(&[failing..failing + 1, case..case + 1])?;
            found.fails_after = Some(failing + 1);
        }
        Some(())
    }
}
