//! The user's lines among the calls in a sample of a compiled program, inlined or not.

use std::collections::HashMap;
use std::path::Path;

use addr2line::{Context, gimli};
use object::{Object, ObjectSection, ObjectSegment};

use super::unwind::{Bytes, FrameLayout, Tables};
use super::{Places, Sources};
use crate::exec::samples::{Record, Sample};
use crate::files;
use crate::units::GIB;

/// A line of /proc/PID/maps that holds a file's code.
struct Mapping<'a> {
    start: u64,
    end: u64,
    offset: u64,
    path: &'a str,
}

/// The program, or one of its libraries.
struct Module<'a> {
    file: object::File<'a>,
    tables: Option<Tables<'a>>,
    lines: Option<Context<Bytes<'a>>>,
}

/// Gives up to `depth` of the user's lines for each sample, with the innermost first.
pub fn call_stacks<'s>(records: &[Record], sources: &'s Sources, depth: usize) -> Vec<Places<'s>> {
    let mut contents = HashMap::new();
    for record in records {
        if let Record::Mappings(text) = record {
            for Mapping { path, .. } in mappings(text) {
                contents.entry(path).or_insert_with(|| files::read_bounded(Path::new(path), GIB));
            }
        }
    }
    let modules: HashMap<_, _> = contents
        .iter()
        .filter_map(|(&path, content)| Some((path, Module::parse(content.as_ref().ok()?)?)))
        .collect();

    let mut stacks = Vec::new();
    let mut current = Vec::new();
    for record in records {
        match record {
            Record::Mappings(text) => current = mappings(text),
            Record::Sample(sample) => {
                stacks.push(own_calls(sample, &current, &modules, sources).take(depth).collect());
            }
            Record::Refused(_) => {}
        }
    }
    stacks
}

fn mappings(text: &str) -> Vec<Mapping<'_>> {
    let hex = |digits| u64::from_str_radix(digits, 16).ok();
    let parse = |line| {
        let mut fields = str::split(line, ' ');
        let (start, end) = fields.next()?.split_once('-')?;
        let is_code = fields.next()?.contains('x');
        let path = &line[line.find(" /").filter(|_| is_code)? + 1..];
        Some(Mapping { start: hex(start)?, end: hex(end)?, offset: hex(fields.next()?)?, path })
    };
    text.lines().filter_map(parse).collect()
}

fn own_calls<'s>(
    sample: &Sample,
    mappings: &[Mapping],
    modules: &HashMap<&str, Module>,
    sources: &'s Sources,
) -> impl Iterator<Item = Option<(&'s Path, usize)>> {
    let mut next = Some(sample.registers);
    std::iter::from_fn(move || {
        loop {
            let registers = next.take()?;
            let at = registers.instruction;
            let (mut layout, mut place) = (Some(FrameLayout::CLASSIC), None);
            if let Some(mapping) = mappings.iter().find(|mapping| (mapping.start..mapping.end).contains(&at))
            {
                let module = modules.get(mapping.path)?;
                let address = module.address_of(at - mapping.start + mapping.offset)?;
                place = module.own_place(address, sources);
                layout = module.tables.as_ref().map(|tables| tables.layout_at(address));
            }
            next = layout.and_then(|layout| layout.caller(registers, sample));
            if let Some((path, line)) = place {
                // The compiler gives no line to code that it has merged from several.
                return Some(line.map(|line| (path, line as usize)));
            }
        }
    })
}

impl<'a> Module<'a> {
    fn parse(content: &'a [u8]) -> Option<Self> {
        let file = object::File::parse(content).ok()?;
        let section = |id: gimli::SectionId| {
            let data = file.section_by_name(id.name()).and_then(|section| section.data().ok());
            Ok::<_, gimli::Error>(Bytes::new(data.unwrap_or_default(), gimli::LittleEndian))
        };
        let lines = gimli::Dwarf::load(section).and_then(Context::from_dwarf).ok();
        Some(Self { tables: Tables::of(&file), lines, file })
    }

    /// The address that the file's tables use for the byte at this offset.
    fn address_of(&self, offset: u64) -> Option<u64> {
        self.file.segments().find_map(|segment| {
            let (start, length) = segment.file_range();
            let within = offset.checked_sub(start).filter(|&within| within < length)?;
            segment.address().checked_add(within)
        })
    }

    fn own_place<'s>(&self, address: u64, sources: &'s Sources) -> Option<(&'s Path, Option<u32>)> {
        let mut frames = self.lines.as_ref()?.find_frames(address).skip_all_loads().ok()?;
        while let Ok(Some(frame)) = frames.next() {
            if let Some(location) = frame.location
                && let Some(path) = location.file.and_then(|file| own_file(Path::new(file), sources))
            {
                return Some((path, location.line));
            }
        }
        None
    }
}

fn own_file<'s>(named: &Path, sources: &'s Sources) -> Option<&'s Path> {
    let named = files::absolute(named).ok()?;
    let is_it = |known_as: &Path, real: &Path| {
        // Cargo knows a file by its path in its package, and may have reached that through a link.
        let package = real.ancestors().nth(known_as.components().count()).filter(|_| known_as.is_relative());
        named == known_as
            || named == real
            || package.is_some_and(|package| named.ends_with(Path::new(files::name(package)).join(known_as)))
    };
    sources.iter().find(|(known_as, real)| is_it(known_as, real)).map(|(_, real)| real.as_path())
}
