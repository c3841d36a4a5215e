//! From one frame of a copied stack to its caller's, by a file's unwinding tables. For x86-64.

use addr2line::gimli::{
    self, BaseAddresses, CfaRule, EhFrame, FrameDescriptionEntry, RegisterRule, UnwindSection, X86_64,
};
use object::{Object, ObjectSection};

use crate::exec::samples::{Registers, Sample};

pub type Bytes<'a> = gimli::EndianSlice<'a, gimli::LittleEndian>;

const WORD: u64 = 8;

pub struct Tables<'a> {
    section: EhFrame<Bytes<'a>>,
    bases: BaseAddresses,
    /// The functions are sorted by address, since a static program has no index of its own.
    functions: Vec<FrameDescriptionEntry<Bytes<'a>>>,
}

/// Where a function has its caller's registers, at one of its instructions.
#[derive(Clone, Copy)]
pub struct FrameLayout {
    /// The caller's stack pointer is so far above the frame pointer, or else above the stack pointer.
    uses_frame_pointer: bool,
    size: i64,
    /// This offset is from the caller's stack pointer. It is none if the register still holds the frame pointer.
    saved_frame_pointer: Option<i64>,
}

impl<'a> Tables<'a> {
    pub fn of(file: &object::File<'a>) -> Option<Self> {
        let bytes = file.section_by_name(".eh_frame")?;
        let section = EhFrame::new(bytes.data().ok()?, gimli::LittleEndian);
        let bases = BaseAddresses::default().set_eh_frame(bytes.address());

        let mut functions = Vec::new();
        let mut entries = section.entries(&bases);
        while let Ok(Some(entry)) = entries.next() {
            if let gimli::CieOrFde::Fde(partial) = entry {
                functions.extend(partial.parse(EhFrame::cie_from_offset));
            }
        }
        functions.sort_by_key(FrameDescriptionEntry::initial_address);
        Some(Self { section, bases, functions })
    }

    pub fn layout_at(&self, address: u64) -> FrameLayout {
        self.stated_layout(address).unwrap_or(FrameLayout::OF_STUB)
    }

    fn stated_layout(&self, address: u64) -> Option<FrameLayout> {
        let after = self.functions.partition_point(|function| function.initial_address() <= address);
        let mut context = gimli::UnwindContext::new();
        let function = self.functions.get(after.checked_sub(1)?)?;
        let row = function.unwind_info_for_address(&self.section, &self.bases, &mut context, address).ok()?;

        let saved_frame_pointer = match row.register(X86_64::RBP) {
            Some(RegisterRule::Offset(offset)) => Some(offset),
            _ => None,
        };
        let CfaRule::RegisterAndOffset { register, offset: size } = *row.cfa() else { return None };
        let layout = FrameLayout { uses_frame_pointer: register == X86_64::RBP, size, saved_frame_pointer };
        [X86_64::RSP, X86_64::RBP].contains(&register).then_some(layout)
    }
}

impl FrameLayout {
    /// The jumps to a library's functions have no tables, and no frame.
    const OF_STUB: Self = Self { uses_frame_pointer: false, size: WORD as i64, saved_frame_pointer: None };
    /// This layout serves the kernel's clock functions, which are in no file.
    pub const CLASSIC: Self =
        Self { uses_frame_pointer: true, size: 2 * WORD as i64, saved_frame_pointer: Some(-2 * WORD as i64) };

    /// Returns the caller's registers, or none where the copy of the stack ends.
    pub fn caller(self, registers: Registers, sample: &Sample) -> Option<Registers> {
        let word_at = |address: u64| {
            let offset = usize::try_from(address.checked_sub(sample.registers.stack)?).ok()?;
            Some(u64::from_le_bytes(*sample.stack.get(offset..)?.first_chunk()?))
        };
        let base = if self.uses_frame_pointer { registers.frame } else { registers.stack };
        let stack = base.checked_add_signed(self.size).filter(|&stack| stack > registers.stack)?;
        // On its way out, a function has already restored what its table says is saved.
        let saved = self.saved_frame_pointer.and_then(|offset| word_at(stack.checked_add_signed(offset)?));
        // A return address is that of the instruction after the call, which may be on another line.
        let instruction = word_at(stack.checked_sub(WORD)?)?.checked_sub(1)?;
        Some(Registers { instruction, stack, frame: saved.unwrap_or(registers.frame) })
    }
}
