//! Reads and decodes the assets that definitions name, each once.

use std::collections::BTreeMap;

use super::files::read_file;
use super::place::{Findings, Place};
use crate::assets::{AssetSource, Clip, Model, Texture, path};
use crate::defs::Defs;
use crate::syntax::{Fault, quoted};

const MAX_FILE_MIB: usize = 64;
/// For all of a library's assets, as read and as decoded.
const MAX_TOTAL_MIB: usize = 1024;

/// By the path that stands in the definitions. A library that loads holds no faults.
type Shelf<T> = BTreeMap<String, Result<T, Fault>>;

#[derive(Debug, Default)]
pub(super) struct Store {
    pub textures: Shelf<Texture>,
    pub models: Shelf<Model>,
    pub clips: Shelf<Clip>,
}

impl Store {
    pub fn load(defs: &Defs, source: &dyn AssetSource, findings: &mut Findings<'_>) -> Self {
        let (mut store, mut loader) = (Self::default(), Loader { source, findings, bytes: 0 });
        let sprites =
            defs.sprites.iter().map(|(name, def)| (Place::entry("sprites", name), &def.system, &def.texture, &None));
        let bodies =
            defs.bodies.iter().map(|(name, def)| (Place::entry("bodies", name), &def.system, &None, &def.model));
        for (at, system, texture, model) in sprites.chain(bodies) {
            let trail = system.trail.as_ref().and_then(|trail| trail.texture.as_ref());
            loader.shelve(&mut store.textures, texture.as_ref(), || at.field("texture"), Loader::texture);
            loader.shelve(&mut store.textures, trail, || at.field("trail").field("texture"), Loader::texture);
            loader.shelve(&mut store.models, model.as_ref(), || at.field("model"), Loader::model);
        }
        for (name, sound) in &defs.sounds {
            for (index, file) in sound.file.iter().enumerate() {
                let at = || Place::entry("sounds", name).field("file").item(index);
                loader.shelve(&mut store.clips, Some(file), at, Loader::clip);
            }
        }
        for (index, prop) in defs.scene.iter().flat_map(|scene| &scene.props).enumerate() {
            let at = || Place::scene().field("props").item(index).field("model");
            loader.shelve(&mut store.models, prop.model.as_ref(), at, Loader::model);
        }
        store
    }

    pub fn model(&self, path: &str) -> Option<&Model> {
        self.models.get(path)?.as_ref().ok()
    }
}

struct Loader<'a, 'f> {
    source: &'a dyn AssetSource,
    findings: &'a mut Findings<'f>,
    bytes: usize,
}

/// Gives an asset and the bytes that it takes, or the reason why the file cannot be used.
type Decode<'a, 'f, T> = fn(&mut Loader<'a, 'f>, &str, Vec<u8>, &Place<'_>) -> Result<(T, usize), String>;

impl<'a, 'f> Loader<'a, 'f> {
    fn shelve<'d, T>(
        &mut self,
        shelf: &mut Shelf<T>,
        path: Option<&String>,
        at: impl Fn() -> Place<'d>,
        decode: Decode<'a, 'f, T>,
    ) {
        let Some(path) = path.filter(|_| !self.is_full()) else { return };
        if let Err(fault) = shelf.entry(path.clone()).or_insert_with(|| self.load(path, &at(), decode)) {
            self.findings.add(&at(), fault.clone());
        }
    }

    fn load<T>(&mut self, path: &str, at: &Place<'_>, decode: Decode<'a, 'f, T>) -> Result<T, Fault> {
        let decoded = self.read(path).and_then(|bytes| {
            decode(self, path, bytes, at).map_err(|why| Fault::new(format!("{} cannot be used: {why}", quoted(path))))
        });
        self.bytes += decoded.as_ref().map_or(0, |&(_, weight)| weight);
        if self.is_full() {
            return Err(Fault::new(format!("the assets are too large: the limit is {MAX_TOTAL_MIB} MiB in all")));
        }
        decoded.map(|(asset, _)| asset)
    }

    fn is_full(&self) -> bool {
        self.bytes > MAX_TOTAL_MIB << 20
    }

    fn read(&mut self, path: &str) -> Result<Vec<u8>, Fault> {
        let bytes = read_file(self.source, path, MAX_FILE_MIB, self.findings.has_room(false))?;
        self.bytes += bytes.len();
        Ok(bytes)
    }

    fn texture(&mut self, _: &str, bytes: Vec<u8>, _: &Place<'_>) -> Result<(Texture, usize), String> {
        Texture::decode(&bytes).map(|texture| (texture.clone(), texture.rgba().len()))
    }

    fn clip(&mut self, path: &str, bytes: Vec<u8>, _: &Place<'_>) -> Result<(Clip, usize), String> {
        Clip::decode(path, bytes).map(|clip| (clip.clone(), clip.weight()))
    }

    fn model(&mut self, path: &str, bytes: Vec<u8>, at: &Place<'_>) -> Result<(Model, usize), String> {
        let mut fetch = |uri: &str| self.read(&path::beside(path, uri)).map_err(|fault| fault.message);
        let (model, omission) = Model::decode(&bytes, &mut fetch)?;
        if let Some(omission) = omission {
            let fault = Fault::warning(format!("{} is not shown in full: {omission}", quoted(path)));
            self.findings.add(at, fault.help("export it with one PNG for its base colour"));
        }
        Ok((model.clone(), model.weight()))
    }
}
