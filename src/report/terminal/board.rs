//! All that one round of watch mode has to say, kept so that it can be drawn anew to fit the screen.

use std::collections::BTreeMap;

use super::{findings, runs};
use crate::model::events::Event;
use crate::model::results::{ProblemInfo, Run};
use crate::report::doc::{Doc, Part, Screen};
use crate::report::fit::{self, Fitted, Size, Topic};

#[derive(Default)]
pub struct Board {
    problems: Vec<ProblemInfo>,
    /// The runs, by their places in the report.
    runs: BTreeMap<usize, Run>,
    other_findings: Doc,
    /// What was said before the first run came, and what was said after it.
    above: Vec<Doc>,
    below: Vec<Doc>,
    /// Whether anything has been added since this was last reset.
    pub has_news: bool,
}

impl Board {
    pub fn take(&mut self, event: Event) {
        self.has_news = true;
        match event {
            Event::Problem { info, .. } => self.problems.push(info),
            Event::Run { run, place } => _ = self.runs.insert(place, *run),
            finding => findings::add(finding, self.runs.values_mut(), &mut self.other_findings),
        }
    }

    pub fn say(&mut self, doc: &Doc) {
        self.has_news = true;
        if self.runs.is_empty() { &mut self.above } else { &mut self.below }.push(doc.clone());
    }

    pub fn fitted(&self, screen: Screen, size: Size) -> Fitted {
        fit::fit(self.docs(screen).iter().map(|(topic, doc)| (*topic, doc)), size)
    }

    pub fn whole(&self, screen: Screen) -> String {
        self.docs(screen).iter().map(|(_, doc)| doc.as_str()).collect()
    }

    fn docs(&self, screen: Screen) -> Vec<(Topic, Doc)> {
        let foremost = |doc: &Doc| (Topic::Foremost, doc.clone());
        let mut docs: Vec<_> = self.above.iter().map(foremost).collect();

        // A heading could be cut from its runs, so where there are several problems each run names its own.
        let mut problems = self.runs.values().map(|run| &run.problem);
        let first = problems.next();
        let has_several = problems.any(|other| Some(other) != first);
        if let Some(problem) = self.problems.iter().find(|it| Some(&it.id) == first && !has_several) {
            let mut doc = Doc::default();
            runs::heading(doc.part(Part::Note), problem);
            docs.push((Topic::Foremost, doc));
        }

        let name_of = |run: &Run| {
            if has_several { format!("{}: {}", run.problem, run.short_name) } else { run.short_name.clone() }
        };
        let names: Vec<_> = self.runs.values().map(name_of).collect();
        let name_width = runs::name_width(names.iter().map(String::as_str));
        let mut topic_of_failure = Topic::Foremost;
        for (run, name) in self.runs.values().zip(&names) {
            let mut doc = Doc::within(screen.columns);
            runs::named_headline(&mut doc, run, name, name_width);
            if !runs::takes_one_line(run) {
                runs::details(&mut doc, run, screen);
            }
            if run.ok || run.untouched {
                docs.push((Topic::NoFailure, doc));
            } else {
                docs.push((std::mem::replace(&mut topic_of_failure, Topic::OtherFailure), doc));
            }
        }
        docs.push((Topic::NoFailure, self.other_findings.clone()));
        docs.extend(self.below.iter().map(foremost));
        docs
    }
}
