//! `judge grade`, from a course system's download to the marks that go back into it.

mod beginners;
mod class_page;
mod classes;
mod downloads;
mod feedback;
mod programs;
mod sheets;
