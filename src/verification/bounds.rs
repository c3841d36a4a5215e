//! The bounds that validators state, and that no test reaches.

use std::collections::BTreeMap;

use super::findings::Defect;
use crate::engine::tools::validator::Sighting;

/// `sightings` are those of all tests.
pub fn are_reached(sightings: Vec<Sighting>, defects: &mut Vec<Defect>) {
    // By group and variable. A bound that follows from the input has no one value.
    let mut all = BTreeMap::<_, [(bool, Option<String>); 2]>::new();
    for Sighting { group, reach } in sightings {
        let known = all.entry((group, reach.variable)).or_insert_with(|| reach.bounds.clone());
        for (known, (is_reached, value)) in known.iter_mut().zip(reach.bounds) {
            known.0 |= is_reached;
            known.1.take_if(|known| Some(&*known) != value.as_ref());
        }
    }
    for ((group, variable), bounds) in all {
        let named = ["minimum", "maximum"].into_iter().zip(bounds);
        let missed: Vec<_> = named
            .filter(|(_, (is_reached, _))| !is_reached)
            .map(|(name, (_, value))| (name, value))
            .collect();
        if !missed.is_empty() {
            defects.push(Defect::BoundNotReached { variable, group, missed });
        }
    }
}
