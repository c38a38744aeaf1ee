//! Text to numbers and back, so that a step does no string work.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Name;
use crate::math::Key;

/// The host may make this many names before any are looked at to be freed.
const SPARE_NAMES: usize = 64;

/// The names that a simulation knows. One from a file stays for good, so a [`Name`] outlives any
/// reload. One that only the host has used is freed some time after its last use.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    texts: BTreeMap<Name, Arc<str>>,
    by_text: BTreeMap<Arc<str>, Name>,
    /// Those that no file has used.
    temporary: BTreeSet<Name>,
    /// How many of those there may be before it is worth looking for unused ones.
    temporary_limit: usize,
}

impl Names {
    /// A name from a file.
    pub fn intern(&mut self, text: &str) -> Name {
        let name = self.find(text).unwrap_or_else(|| self.insert(text));
        self.temporary.remove(&name);
        name
    }

    /// A name from the host. Whatever keeps it must list it for [`free_unused`](Self::free_unused).
    pub fn intern_temporary(&mut self, text: &str) -> Name {
        self.find(text).unwrap_or_else(|| {
            let name = self.insert(text);
            self.temporary.insert(name);
            name
        })
    }

    /// The number follows from the text, so that the ids and variables that a game holds mean the
    /// same in another process, whatever else has been named there. Only of two texts whose 32 bits
    /// clash does the later get another.
    fn insert(&mut self, text: &str) -> Name {
        let mut key = Key(0).with_text(text);
        while self.texts.contains_key(&Name(key.0 as u32)) {
            key = key.with(0);
        }
        let name = Name(key.0 as u32);
        let text = Arc::<str>::from(text);
        self.texts.insert(name, text.clone());
        self.by_text.insert(text, name);
        name
    }

    pub fn find(&self, text: &str) -> Option<Name> {
        self.by_text.get(text).copied()
    }

    pub fn is_temporary(&self, name: Name) -> bool {
        self.temporary.contains(&name)
    }

    pub fn text(&self, name: Name) -> &str {
        self.texts.get(&name).map_or("", |text| text)
    }

    /// Mixes in a name's text, since its number may depend on what else has been named.
    pub fn mix_into(&self, name: Option<Name>, key: Key) -> Key {
        name.map_or(key.with(u64::MAX), |name| key.with_text(self.text(name)))
    }

    /// Frees the temporary names that are not `in_use`. It reads that list only once enough names
    /// have been made to pay for it.
    pub fn free_unused(&mut self, in_use: impl Iterator<Item = Name>) {
        if self.temporary.len() <= self.temporary_limit + SPARE_NAMES {
            return;
        }
        let mut unused = self.temporary.clone();
        let uses = in_use.map(|name| unused.remove(&name)).count();
        for name in unused {
            self.temporary.remove(&name);
            if let Some(text) = self.texts.remove(&name) {
                self.by_text.remove(&text);
            }
        }
        self.temporary_limit = self.temporary.len() + uses;
    }
}
