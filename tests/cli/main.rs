//! Tests through the real binary, each in a workspace of its own. `homes` tells how they share their builds.
//!
//! They compile everywhere. Those that need Linux's own calls or files exist only there, and `platform` holds what
//! every system must pass.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

mod accept;
mod advice;
mod architecture;
#[cfg(target_os = "linux")]
mod bugs;
mod builds;
mod bundle;
mod bundled;
#[cfg(target_os = "linux")]
mod cache_damage;
mod cargo_batches;
mod cases;
mod checkers;
mod commands;
mod communication;
mod comparison;
mod debugging;
mod dialogues;
mod differential;
mod discovery;
mod editors;
mod events;
mod explanations;
mod export;
mod export_systems;
mod foreign_tools;
mod full_size;
mod grade;
mod graders;
mod grading;
mod growth;
mod hand_ins;
mod harden;
mod help;
mod homes;
#[cfg(target_os = "linux")]
mod hot_lines;
mod icpc;
mod identity;
#[cfg(target_os = "linux")]
mod installations;
mod interaction;
mod keeping;
#[cfg(target_os = "linux")]
mod kernels;
mod languages;
#[cfg(target_os = "linux")]
mod limits;
mod listen;
mod log;
#[cfg(target_os = "linux")]
mod machine;
mod manual;
#[cfg(target_os = "linux")]
mod near_misses;
mod optimisation;
mod output_only;
mod overview;
mod package_builds;
#[cfg(target_os = "linux")]
mod package_links;
mod packages;
mod pages;
mod pasted;
mod platform;
mod polygon;
mod practice;
mod regrading;
mod reports;
mod rounds;
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(target_os = "linux")]
mod scheduling;
mod setting;
mod sites;
mod skips;
mod soundness;
mod sources;
mod space;
mod spec;
mod stale;
mod starting;
mod statements;
mod stored;
mod stress;
mod subtasks;
mod suites;
#[cfg(target_os = "linux")]
mod timed;
mod tps;
mod transcripts;
#[cfg(target_os = "linux")]
mod trust;
#[cfg(target_os = "linux")]
mod watch_screen;
#[cfg(unix)]
mod without_rust;
