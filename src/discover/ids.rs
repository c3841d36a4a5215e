//! Giving every problem of one command an id of its own.

use std::collections::{HashMap, HashSet};
use std::path::{Component, PathBuf};

use crate::text;

/// The id that a problem would have by itself.
pub struct Claim {
    pub id: String,
    /// The path ends in that id. A problem of the workspace has none, since its id is fixed.
    pub place: Option<PathBuf>,
}

impl Claim {
    /// The names of the folders above the id, the nearest last.
    fn folders(&self) -> Vec<String> {
        let parts = self.place.iter().flat_map(|place| place.components());
        let folders = parts.filter(|part| matches!(part, Component::Normal(_)));
        let mut names: Vec<_> = folders.map(|part| part.as_os_str().to_string_lossy().into_owned()).collect();
        names.truncate(names.len().saturating_sub(self.id.split('/').count()));
        names
    }
}

/// Ids that collide get the names of their folders in front, as few as tell them apart.
pub fn unique(claims: &[Claim]) -> Vec<String> {
    let mut ids: Vec<_> = claims.iter().map(|claim| claim.id.clone()).collect();
    let mut folders: Vec<_> = claims.iter().map(Claim::folders).collect();
    loop {
        let mut holders = HashMap::<_, Vec<_>>::new();
        for (index, id) in ids.iter().enumerate() {
            holders.entry(id.clone()).or_default().push(index);
        }
        let mut has_grown = false;
        for rivals in holders.into_values() {
            let share_a_folder = rivals.iter().all(|&rival| folders[rival] == folders[rivals[0]]);
            for rival in rivals {
                if !share_a_folder && let Some(folder) = folders[rival].pop() {
                    ids[rival] = format!("{folder}/{}", ids[rival]);
                    has_grown = true;
                }
            }
        }
        if !has_grown {
            return numbered(ids);
        }
    }
}

/// Adds a number to ids that no folder tells apart, such as those of `a/` and `a.zip`.
fn numbered(mut ids: Vec<String>) -> Vec<String> {
    let mut taken: HashSet<_> = ids.iter().cloned().collect();
    let mut seen = HashSet::new();
    for id in &mut ids {
        if !seen.insert(id.clone()) {
            *id = text::numbered(id.clone()).find(|name| taken.insert(name.clone())).unwrap_or_default();
        }
    }
    ids
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;
    use crate::model::testing::seeded;

    fn ids(claims: &[(&str, Option<&str>)]) -> Vec<String> {
        let claim =
            |&(id, place): &(&str, Option<&str>)| Claim { id: id.into(), place: place.map(Into::into) };
        unique(&claims.iter().map(claim).collect::<Vec<_>>())
    }

    #[test]
    fn only_colliding_ids_grow_and_no_more_than_needed() {
        let claims = [("a", Some("/w/day1/a")), ("b", Some("/w/day1/b")), ("a", Some("/w/day2/a"))];
        assert_eq!(ids(&claims), ["day1/a", "b", "day2/a"]);
        assert_eq!(ids(&[("r/a", Some("/x/y/r/a")), ("r/a", Some("/z/y/r/a"))]), ["x/y/r/a", "z/y/r/a"]);
    }

    #[test]
    fn a_problem_of_the_workspace_keeps_its_id() {
        let claims = [("a", Some("/w/day1/a")), ("a", None), ("day1/a", None)];
        assert_eq!(ids(&claims), ["w/day1/a", "a", "day1/a"]);
    }

    #[test]
    fn twins_in_one_folder_are_numbered() {
        let claims = [("a", Some("/w/a")), ("a", Some("/w/a.zip")), ("a-2", Some("/w/a-2"))];
        assert_eq!(ids(&claims), ["a", "a-3", "a-2"]);
    }

    #[test]
    fn any_claims_end_with_distinct_ids() {
        let folders = vec(select(&["a", "b"][..]), 1..5);
        proptest!(seeded(500), |(drawn in vec((folders, any::<Index>(), any::<bool>()), 1..8))| {
            let claim = |(parts, start, has_place): &(Vec<&str>, Index, bool)| Claim {
                id: parts[start.index(parts.len())..].join("/"),
                place: has_place.then(|| parts.iter().collect()),
            };
            let ids = unique(&drawn.iter().map(claim).collect::<Vec<_>>());
            prop_assert_eq!(ids.into_iter().collect::<HashSet<_>>().len(), drawn.len());
        });
    }
}
