//! What the shards of a class must agree on.

use anyhow::Result;

use crate::cache::Key;
use crate::commands::doctor;
use crate::engine::Prepared;
use crate::model::class::Class;
use crate::model::results::Shard;
use crate::shards::Share;
use crate::shards::fingerprint::{self, Parts};

pub fn shard(
    share: Share,
    positions: Vec<usize>,
    mut parts: Parts,
    problems: &[Prepared],
    class: &Class,
) -> Result<Shard> {
    parts.insert("--take-best".into(), class.takes_best.to_string());
    let students = Key::default().add(serde_json::to_vec(&class.students)?).name();
    parts.insert("the hand-ins or the roster".into(), students);
    let ids = class.problems.iter().map(|problem| &problem.id);
    parts.insert("the list of problems".into(), Key::default().add_all(ids).name());
    for prepared in problems {
        let problem = prepared.problem();
        parts.insert(format!("the problem {}", problem.id), fingerprint::of_prepared(prepared)?);
        let limit = format!("the time limit of {} (--time-limit sets it)", problem.id);
        parts.insert(limit, problem.limits.time.as_millis().to_string());
    }
    Ok(Shard { versions: versions(problems), ..share.shard(parts, positions) })
}

/// A program that one compiler takes, another may not. Only the number counts, and not who has built it.
fn versions(problems: &[Prepared]) -> Parts {
    let mut versions = Parts::new();
    for prepared in problems {
        let session = prepared.session();
        let workspace = session.settings().workspace.as_ref();
        let folder = workspace.map_or(session.cache().root(), |workspace| &workspace.root);
        for submission in prepared.submissions() {
            if !versions.contains_key(&submission.language)
                && let Ok(language) = session.settings().languages.named(&submission.language)
                && let Some(program) = language.compile.first().or(language.run.first())
                && let Ok(toolchain) = session.builder.toolchain(program, folder)
            {
                let said = doctor::version_of(&toolchain);
                let mut words = said.split(|c: char| !c.is_ascii_digit() && c != '.');
                let number = words.find(|word| word.trim_matches('.').contains('.'));
                versions.insert(language.name.clone(), number.unwrap_or(&said).into());
            }
        }
    }
    versions
}
