//! Finding the lines of a roster that one hand-in fits. docs/downloads.md states the rules.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::label;
use super::likeness::{exact, is_spelling, loose, resembles, spellings};
use crate::model::class::{Receipt, System};
use crate::model::roster::{CourseNumber, Enrolled};

#[derive(Clone)]
pub enum Fit {
    /// There are several lines only for a group.
    Sure {
        lines: Vec<usize>,
        by: Evidence,
    },
    /// The hand-in is of one of these lines.
    Several(Vec<usize>),
    /// Its id and its name do not point to the same line.
    Disagreement {
        by_id: Vec<usize>,
        by_name: Vec<usize>,
    },
    Nobody,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    Id,
    Group,
    Name,
}

impl Evidence {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Id => "an id",
            Self::Group => "a group",
            Self::Name => "the name",
        }
    }
}

/// The lines that have each key, in order.
struct Index<K>(HashMap<K, Vec<usize>>);

impl<K: Eq + Hash> Index<K> {
    fn new<Keys: IntoIterator<Item = K>>(lines: &[&Enrolled], keys_of: impl Fn(&Enrolled) -> Keys) -> Self {
        let mut index = HashMap::<_, Vec<_>>::new();
        for (line, enrolled) in lines.iter().enumerate() {
            for key in HashSet::<K>::from_iter(keys_of(enrolled)) {
                index.entry(key).or_default().push(line);
            }
        }
        Self(index)
    }

    fn get(&self, key: &K) -> &[usize] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }
}

pub struct Lookup<'a> {
    pub lines: Vec<&'a Enrolled>,
    numbers: Index<CourseNumber>,
    ids: Index<String>,
    loose_ids: Index<String>,
    /// The parts of addresses before the `@`.
    mailboxes: Index<String>,
    names: Index<String>,
    groups: Index<String>,
    loose_groups: Index<String>,
    /// The names that Moodle has given to several hand-ins, as it does in blind marking.
    shared_names: HashSet<String>,
    /// Moodle numbers its participants anew for each assignment, and the roster is another one's worksheet.
    has_other_numbers: bool,
    /// Whether most hand-ins agree with a line in both number and name, so that the numbers are not of groups.
    numbers_are_students: bool,
}

pub fn is_anonymous_in_canvas(receipt: &Receipt) -> bool {
    receipt.origin.system == System::Canvas && receipt.name.starts_with("anon_")
}

pub fn number_of(receipt: &Receipt) -> Option<CourseNumber> {
    match receipt.origin.system {
        System::Moodle => receipt.id.clone().map(CourseNumber::Moodle),
        System::Canvas if !is_anonymous_in_canvas(receipt) => receipt.id.clone().map(CourseNumber::Canvas),
        _ => None,
    }
}

/// Whether one system has given the hand-in and the line different numbers.
pub fn numbers_differ(receipt: &Receipt, line: &Enrolled) -> bool {
    let numbers = number_of(receipt).zip(line.number.as_ref());
    numbers.is_some_and(|(given, own)| {
        std::mem::discriminant(&given) == std::mem::discriminant(own) && given != *own
    })
}

fn union(lists: &[&[usize]]) -> Vec<usize> {
    let mut lines = lists.concat();
    lines.sort_unstable();
    lines.dedup();
    lines
}

fn each(texts: &[String], key_of: fn(&str) -> String) -> Vec<String> {
    texts.iter().map(|text| key_of(text)).filter(|key| !key.is_empty()).collect()
}

impl<'a> Lookup<'a> {
    /// The `receipts` are those of the whole class, which together show what Moodle's and Canvas's numbers mean.
    pub fn new<'r>(lines: Vec<&'a Enrolled>, receipts: impl Iterator<Item = &'r Receipt>) -> Self {
        let mut lookup = Self {
            numbers: Index::new(&lines, |line| line.number.clone()),
            ids: Index::new(&lines, |line| each(&line.ids, exact)),
            loose_ids: Index::new(&lines, |line| each(&line.ids, loose)),
            mailboxes: Index::new(&lines, |line| {
                each(&line.ids, |id| exact(id.split_once('@').unzip().0.unwrap_or("")))
            }),
            names: Index::new(&lines, |line| spellings(&line.name)),
            groups: Index::new(&lines, |line| each(&line.groups, exact)),
            loose_groups: Index::new(&lines, |line| each(&line.groups, loose)),
            lines,
            shared_names: HashSet::new(),
            has_other_numbers: false,
            numbers_are_students: false,
        };
        let numbered: HashMap<_, _> =
            receipts.filter_map(|it| Some(((number_of(it)?, &it.name), it))).collect();
        let from_moodle: Vec<_> =
            numbered.iter().filter(|(_, it)| it.origin.system == System::Moodle).collect();
        let mut seen = HashSet::new();
        let repeated = from_moodle.iter().map(|(_, it)| &it.name).filter(|name| !seen.insert(*name));
        lookup.shared_names = repeated.cloned().collect();
        lookup.has_other_numbers = from_moodle.len() >= 2
            && from_moodle.iter().all(|((number, _), _)| lookup.numbers.get(number).is_empty());
        let agreeing = numbered.iter().filter(|((number, _), receipt)| {
            lookup.numbers.get(number).iter().any(|&line| lookup.bears_out(receipt, line))
        });
        lookup.numbers_are_students = 2 * agreeing.count() > numbered.len();
        lookup
    }

    /// Whether the numbers show that a hand-in which fits nobody is not this line's.
    pub fn rules_out(&self, receipt: &Receipt, line: usize) -> bool {
        self.numbers_are_students && numbers_differ(receipt, self.lines[line])
    }

    /// Whether the hand-in's name allows it to be this line's, to which an id points.
    fn bears_out(&self, receipt: &Receipt, line: usize) -> bool {
        let (name, enrolled, system) = (&receipt.name, self.lines[line], receipt.origin.system);
        let namesakes = self.names.get(&loose(name));
        if !namesakes.is_empty() {
            return namesakes.contains(&line);
        }
        let gives_no_name = match system {
            System::Plain => true,
            System::Moodle => name == "Participant" || self.shared_names.contains(name),
            _ => receipt.id.as_ref() == Some(name),
        };
        // A number from Moodle or Canvas may be a group's, so a roster without names cannot vouch for it.
        let has_no_name = enrolled.ids.contains(&enrolled.name) && number_of(receipt).is_none();
        // Canvas gives a group a member's number, and a group may be called after its members.
        let is_alike = if system == System::Canvas { is_spelling } else { resembles };
        gives_no_name
            || has_no_name
            || is_alike(name, &enrolled.name)
            || loose(&label(receipt)) == loose(&enrolled.name)
    }

    /// Returns the lines to which the hand-in's number or logins point.
    fn by_id(&self, receipt: &Receipt) -> Vec<usize> {
        if let Some(number) = number_of(receipt) {
            return self.numbers.get(&number).into();
        }
        let is_plain = receipt.origin.system == System::Plain && receipt.id.is_none();
        let logins = if is_plain { std::slice::from_ref(&receipt.name) } else { &receipt.origin.logins };
        let mut lines = Vec::new();
        for login in logins {
            // A school's number may be another student's number in Canvas.
            let of_canvas = self.numbers.get(&CourseNumber::Canvas(login.clone()));
            let own = Some(self.ids.get(&exact(login))).filter(|lines| !lines.is_empty());
            let found = own.unwrap_or(self.mailboxes.get(&exact(login)));
            lines.extend(found.iter().filter(|line| !of_canvas.contains(line)));
        }
        union(&[&lines])
    }

    fn by_name(&self, receipt: &Receipt) -> Vec<usize> {
        let name = loose(&receipt.name);
        let is_typed = receipt.origin.system == System::Plain;
        let as_id = if is_typed { self.loose_ids.get(&name) } else { self.ids.get(&exact(&receipt.name)) };
        union(&[self.names.get(&name), as_id])
    }

    /// Returns the members of a group. A download drops some signs from its name, which may make it another's too.
    fn members(&self, group: &str) -> &[usize] {
        let key = loose(group);
        let alike = self.loose_groups.get(&key);
        let names = alike.iter().flat_map(|&line| &self.lines[line].groups).filter(|name| loose(name) == key);
        let is_one_group = names.map(|name| exact(name)).collect::<HashSet<_>>().len() == 1;
        if is_one_group { alike } else { self.groups.get(&exact(group)) }
    }

    pub fn fit(&self, receipt: &Receipt) -> Fit {
        let sure = |lines: &[usize], by| Fit::Sure { lines: lines.into(), by };
        // The teacher settles a doubt by writing the label into the roster, so that comes first.
        let label = label(receipt);
        match (self.ids.get(&exact(&label)), self.members(&label)) {
            ([], []) => {}
            (&[line], members) if members.iter().all(|&member| member == line) => {
                return sure(&[line], Evidence::Id);
            }
            ([], members) if label != receipt.name => return sure(members, Evidence::Group),
            ([], _) => {}
            (lines, members) => return Fit::Several(union(&[lines, members])),
        }

        let (by_id, by_name) = (self.by_id(receipt), self.by_name(receipt));
        let members = self.members(&receipt.name);
        if let [line] = by_id[..]
            && self.bears_out(receipt, line)
            && (members.is_empty() || by_name.contains(&line))
        {
            return sure(&[line], Evidence::Id);
        }
        if !members.is_empty() {
            // Moodle's number is then the group's own, and means nothing. Canvas's is a member's.
            let is_of_member =
                receipt.origin.system == System::Moodle || by_id.iter().all(|it| members.contains(it));
            return match (is_of_member, by_name.is_empty() || by_name == members) {
                (true, true) => sure(members, Evidence::Group),
                (true, false) => Fit::Several(union(&[members, &by_name])),
                (false, _) => Fit::Disagreement { by_id, by_name: members.into() },
            };
        }
        let is_contradicted =
            |line: usize| !self.has_other_numbers && numbers_differ(receipt, self.lines[line]);
        match (&by_id[..], &by_name[..]) {
            ([], []) => Fit::Nobody,
            ([], &[line]) if !is_contradicted(line) => sure(&[line], Evidence::Name),
            ([], [_, _, ..]) | ([_, _, ..], _) => Fit::Several(union(&[&by_id, &by_name])),
            _ => Fit::Disagreement { by_id, by_name },
        }
    }
}
