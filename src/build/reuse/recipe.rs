//! Lists all that a build is made from. Each ingredient has a label, so that the log can say which has changed.

use std::collections::{BTreeSet, HashSet};

use crate::build::Profile;
use crate::cache::{Cache, Key};
use crate::model::Source;

#[derive(Clone)]
pub struct Recipe {
    /// This says in the log what is built, and stays the same when an ingredient changes.
    pub product: String,
    /// Each is a label and a hash or another short state.
    pub(super) ingredients: Vec<(String, String)>,
}

impl Recipe {
    pub fn new(product: impl Into<String>) -> Self {
        Self { product: product.into(), ingredients: Vec::new() }
    }

    pub fn of_build(source: &Source, profile: Profile) -> Self {
        let mut recipe = Self::new(format!("The {} build of {}", profile.name(), source.path.display()));
        recipe.add("its path", [source.path.as_os_str().as_encoded_bytes()]);
        recipe
    }

    pub fn add<T: AsRef<[u8]>>(&mut self, label: &str, parts: impl IntoIterator<Item = T>) -> &mut Self {
        self.ingredients.push((label.into(), Key::default().add_all(parts).name()));
        self
    }

    pub fn key(&self) -> Key {
        let mut key = Key::default();
        key.add_all(self.ingredients.iter().flat_map(|(label, state)| [label, state]));
        key
    }

    /// Names the note that holds the ingredients of the product's last build. Only the log reads it.
    pub(super) fn last_build_note(&self) -> String {
        Key::default().add("last build").add(&self.product).name()
    }

    /// Says why the cache has no build of this recipe.
    pub(super) fn why_missing(&self, cache: &Cache) -> String {
        let Some(last) = cache.note::<HashSet<(String, String)>>(&self.last_build_note()) else {
            return "no build of it has succeeded yet".into();
        };
        let changed = self.ingredients.iter().filter(|ingredient| !last.contains(ingredient));
        match &Vec::from_iter(BTreeSet::from_iter(changed.map(|(label, _)| label.as_str())))[..] {
            [] => "its entry is damaged or has been removed".into(),
            labels => format!("this has changed, come or gone since the last one: {}", labels.join(", ")),
        }
    }
}
