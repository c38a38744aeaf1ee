//! Reads and decodes the assets that definitions name, each once.

use std::collections::{BTreeMap, BTreeSet};

use super::diagnostics::Diagnostics;
use super::files::read_file;
use super::place::Place;
use crate::assets::{AssetSource, Clip, Model, Texture, path};
use crate::defs::{Action, AssetKind, Defs, Finding, Role, Shape};
use crate::syntax::{Fault, quoted};

const MAX_FILE_MIB: usize = 64;
/// For all of a library's assets, as read and as decoded.
const MAX_TOTAL_MIB: usize = 1024;

/// Assets of one kind, by the path that stands in the definitions. A library that loads holds no
/// faults.
type AssetCache<T> = BTreeMap<String, Result<T, Fault>>;

#[derive(Clone, Debug, Default)]
pub(super) struct AssetTable {
    pub textures: AssetCache<Texture>,
    pub models: AssetCache<Model>,
    pub clips: AssetCache<Clip>,
}

impl AssetTable {
    /// Loads the file of every field that the schema declares as an asset, unless it is here already.
    pub fn load(
        &mut self,
        defs: &Defs,
        source: &dyn AssetSource,
        diagnostics: &mut Diagnostics<'_>,
    ) {
        let mut loader = AssetLoader {
            source,
            diagnostics,
            bytes: 0,
        };
        let wanted_models = (!source.has_media()).then(|| gameplay_models(defs));
        defs.walk(&mut |at, finding| {
            let Finding::Text {
                role: Role::Asset(kind),
                text: path,
                ..
            } = finding
            else {
                return;
            };
            let at = &Place::from(at);
            match kind {
                AssetKind::Texture | AssetKind::Clip if !source.has_media() => {}
                AssetKind::Model
                    if wanted_models
                        .as_ref()
                        .is_some_and(|all| !all.contains(path)) => {}
                AssetKind::Texture => {
                    loader.load_once(&mut self.textures, path, at, AssetLoader::texture)
                }
                AssetKind::Model => {
                    loader.load_once(&mut self.models, path, at, AssetLoader::model)
                }
                AssetKind::Clip => loader.load_once(&mut self.clips, path, at, AssetLoader::clip),
            }
        });
    }

    pub fn model(&self, path: &str) -> Option<&Model> {
        self.models.get(path)?.as_ref().ok()
    }
}

/// The paths of the models that a shape is made from, or that bodies are born on.
fn gameplay_models(defs: &Defs) -> BTreeSet<&str> {
    let bodies = defs
        .bodies
        .values()
        .map(|body| (Some(body.shape), &body.model));
    let props = defs.scene.iter().flat_map(|scene| &scene.props);
    let mut paths: BTreeSet<&str> = bodies
        .chain(props.map(|prop| (prop.shape, &prop.model)))
        .filter(|(shape, _)| matches!(shape, Some(Shape::Hull | Shape::Mesh)))
        .filter_map(|(_, model)| model.as_deref())
        .collect();
    let of_rules = defs.rules.iter().map(|rule| &rule.then);
    let mut actions: Vec<&Action> = defs.effects.values().chain(of_rules).flatten().collect();
    while let Some(action) = actions.pop() {
        match action {
            Action::Spawn(spawn) if defs.bodies.contains_key(&spawn.system) => {
                paths.insert(&spawn.from_model);
            }
            Action::Within(within) => actions.extend(&within.then),
            Action::Ray(ray) => actions.extend(&ray.then),
            Action::OneOf(choices) => actions.extend(choices),
            _ => {}
        }
    }
    paths
}

struct AssetLoader<'a, 'f> {
    source: &'a dyn AssetSource,
    diagnostics: &'a mut Diagnostics<'f>,
    /// The size of all that has been read and decoded so far.
    bytes: usize,
}

/// Gives an asset and the bytes that it takes, or the reason why the file cannot be used.
type DecodeFn<'a, 'f, T> =
    fn(&mut AssetLoader<'a, 'f>, &str, Vec<u8>, &Place<'_>) -> Result<(T, usize), String>;

impl<'a, 'f> AssetLoader<'a, 'f> {
    /// Loads a file unless `cache` has it. A file that cannot be used is reported at each place
    /// that names it.
    fn load_once<T>(
        &mut self,
        cache: &mut AssetCache<T>,
        path: &str,
        at: &Place<'_>,
        decode: DecodeFn<'a, 'f, T>,
    ) {
        if self.is_full() {
            return;
        }
        if let Err(fault) = cache
            .entry(path.to_owned())
            .or_insert_with(|| self.load(path, at, decode))
        {
            self.diagnostics.add(at, fault.clone());
        }
    }

    fn load<T>(
        &mut self,
        path: &str,
        at: &Place<'_>,
        decode: DecodeFn<'a, 'f, T>,
    ) -> Result<T, Fault> {
        let decoded = self.read(path).and_then(|bytes| {
            decode(self, path, bytes, at)
                .map_err(|why| Fault::new(format!("{} cannot be used: {why}", quoted(path))))
        });
        self.bytes += decoded.as_ref().map_or(0, |&(_, size)| size);
        if self.is_full() {
            return Err(Fault::new(format!(
                "the assets are too large: the limit is {MAX_TOTAL_MIB} MiB in all"
            )));
        }
        decoded.map(|(asset, _)| asset)
    }

    fn is_full(&self) -> bool {
        self.bytes > MAX_TOTAL_MIB << 20
    }

    fn read(&mut self, path: &str) -> Result<Vec<u8>, Fault> {
        let bytes = read_file(
            self.source,
            path,
            MAX_FILE_MIB,
            self.diagnostics.has_room(false),
        )?;
        self.bytes += bytes.len();
        Ok(bytes)
    }

    fn texture(
        &mut self,
        _: &str,
        bytes: Vec<u8>,
        _: &Place<'_>,
    ) -> Result<(Texture, usize), String> {
        Texture::decode(&bytes).map(|texture| (texture.clone(), texture.rgba().len()))
    }

    fn clip(&mut self, path: &str, bytes: Vec<u8>, _: &Place<'_>) -> Result<(Clip, usize), String> {
        Clip::decode(path, bytes).map(|clip| (clip.clone(), clip.memory_size()))
    }

    fn model(
        &mut self,
        path: &str,
        bytes: Vec<u8>,
        at: &Place<'_>,
    ) -> Result<(Model, usize), String> {
        let has_images = self.source.has_media();
        let mut fetch = |uri: &str| {
            self.read(&path::beside(path, uri))
                .map_err(|fault| fault.message)
        };
        let (model, omissions) = Model::decode(&bytes, has_images, &mut fetch)?;
        if !omissions.is_empty() {
            let fault = Fault::warning(format!(
                "{} is not shown in full: it is drawn without {}",
                quoted(path),
                omissions.join(", ")
            ));
            self.diagnostics.add(
                at,
                fault.help("if it looks right as it is, export it without them"),
            );
        }
        Ok((model.clone(), model.memory_size()))
    }
}
