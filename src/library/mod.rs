//! Checked definitions, with their assets.

use std::{collections::BTreeMap, sync::Arc};

use crate::assets::{Clip, Model, Texture};
use crate::defs::Defs;

/// The checked contents of an effect file, with its includes and assets. Cloning it is cheap.
#[derive(Clone, Debug, Default)]
pub struct Library(Arc<Contents>);

/// Assets are keyed by their paths as they stand in `defs`.
#[derive(Debug, Default)]
struct Contents {
    defs: Defs,
    textures: BTreeMap<String, Texture>,
    models: BTreeMap<String, Model>,
    clips: BTreeMap<String, Clip>,
}

impl Library {
    /// The definitions, with includes merged.
    pub fn defs(&self) -> &Defs {
        &self.0.defs
    }

    pub(crate) fn texture(&self, path: &str) -> Option<&Texture> {
        self.0.textures.get(path)
    }

    pub(crate) fn model(&self, path: &str) -> Option<&Model> {
        self.0.models.get(path)
    }

    pub(crate) fn clip(&self, path: &str) -> Option<&Clip> {
        self.0.clips.get(path)
    }
}
