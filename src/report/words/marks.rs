//! Why a mark is empty, in words for the teacher and for the student.

use crate::model::class::{Student, Work};
use crate::model::verdict::Verdict;

#[derive(Clone, Copy, PartialEq)]
pub enum Unmarked {
    LeftByTeacher,
    /// The teacher has given the total, and so need not decide.
    TotalGiven,
    OwnerInDoubt,
    NotJudged,
    /// The work's `doubts` say why.
    ProgramInDoubt,
    SeveralPrograms,
    NotGraded,
}

impl Unmarked {
    /// Returns none if the work has a mark.
    pub fn of(student: &Student, work: &Work) -> Option<Self> {
        Some(match work {
            Work { mark: Some(_), .. } => return None,
            Work { entered: Some(_), .. } => Self::LeftByTeacher,
            _ if student.total.is_some() => Self::TotalGiven,
            _ if student.owner_doubt.is_some() => Self::OwnerInDoubt,
            Work { verdict: Some(Verdict::Je), .. } => Self::NotJudged,
            _ if !work.doubts.is_empty() => Self::ProgramInDoubt,
            _ if work.candidates.len() > 1 => Self::SeveralPrograms,
            _ => Self::NotGraded,
        })
    }

    pub fn for_teacher(self) -> &'static str {
        match self {
            Self::LeftByTeacher => "you left it empty",
            Self::TotalGiven => "you set the total instead",
            Self::OwnerInDoubt => "it is not clear whose work this is",
            Self::NotJudged => "it could not be judged",
            Self::ProgramInDoubt => "the hand-in may deserve more than it earns here",
            Self::SeveralPrograms => "it is not clear which program counts",
            Self::NotGraded => "the hand-in was not graded for it",
        }
    }

    pub fn for_student(self) -> &'static str {
        match self {
            Self::LeftByTeacher => "Your teacher has left this mark open.",
            Self::TotalGiven => "Your teacher has given you a total instead.",
            Self::OwnerInDoubt => "Your teacher has to find your hand-in first.",
            Self::NotJudged => "Your work could not be judged, so your teacher has to look at it.",
            Self::ProgramInDoubt => {
                "Your teacher has to look at your files, so that none of your work is missed."
            }
            Self::SeveralPrograms => {
                "You handed in several programs, and your teacher has to decide which counts."
            }
            Self::NotGraded => "Your hand-in has not been graded for this problem.",
        }
    }
}
