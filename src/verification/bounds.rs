//! The bounds that validators state, and that no test reaches.

use std::collections::BTreeMap;

use super::findings::Defect;
use crate::engine::tools::validator::Sighting;

/// `sightings` are those of all tests.
pub fn unreached(sightings: Vec<Sighting>) -> impl Iterator<Item = Defect> {
    let mut by_variable = BTreeMap::new();
    for Sighting { group, reach } in sightings {
        let known = by_variable.entry((group, reach.variable)).or_insert_with(|| reach.bounds.clone());
        for (known, seen) in known.iter_mut().zip(reach.bounds) {
            known.is_reached |= seen.is_reached;
            // A bound that follows from the input has no one value.
            known.value.take_if(|value| Some(&*value) != seen.value.as_ref());
        }
    }
    by_variable.into_iter().filter_map(|((group, variable), bounds)| {
        let missed = ["minimum", "maximum"].into_iter().zip(bounds).filter(|(_, bound)| !bound.is_reached);
        let missed: Vec<_> = missed.map(|(name, bound)| (name, bound.value)).collect();
        (!missed.is_empty()).then_some(Defect::BoundNotReached { variable, group, missed })
    })
}
