//! Merges files into one set of definitions, remembering where each was written.

use std::collections::BTreeMap;

use super::files::File;
use super::place::{Origin, Origins};
use crate::assets::path;
use crate::defs::{Body, Defs, Scene, Sound, Sprite, System};
use crate::syntax::{self, Entry, Fault, Report, quoted};

#[derive(Default)]
pub(super) struct Merged<'f> {
    pub defs: Defs,
    pub origins: Origins<'f>,
    pub first_effect: Option<String>,
}

/// The root file comes last, and only its scene is kept.
pub(super) fn merge<'f>(files: &'f [File], report: &mut Report) -> Merged<'f> {
    let Merged { mut defs, mut origins, mut first_effect } = Merged::default();
    for (index, file) in files.iter().enumerate() {
        let is_root = index + 1 == files.len();
        let document = format::read(&file.source, &file.root, report);
        if let Some(first) = document.effects.first().filter(|_| is_root || first_effect.is_none()) {
            first_effect = Some(first.name.to_owned());
        }
        let mut section = Section { file, origins: &mut origins, report };
        section.add("sprites", document.sprites, &mut defs.sprites, sprite_paths);
        section.add("bodies", document.bodies, &mut defs.bodies, body_paths);
        section.add("sounds", document.sounds, &mut defs.sounds, sound_paths);
        section.add("effects", document.effects, &mut defs.effects, |_, _| ());
        defs.host.extend(document.host);
        for (rule, node) in document.rules {
            defs.rules.push(rule);
            origins.rules.push(Origin::new(&file.source, node));
        }
        if let Some((mut scene, node)) = document.scene.filter(|_| is_root) {
            scene_paths(&mut scene, &file.path);
            (defs.scene, origins.scene) = (Some(scene), Some(Origin::new(&file.source, node)));
        }
    }
    Merged { defs, origins, first_effect }
}

struct Section<'a, 'f> {
    file: &'f File,
    origins: &'a mut Origins<'f>,
    report: &'a mut Report,
}

impl<'f> Section<'_, 'f> {
    fn add<T>(
        &mut self,
        section: &'static str,
        entries: Vec<Entry<'f, T>>,
        all: &mut BTreeMap<String, T>,
        anchor: fn(&mut T, &str),
    ) {
        for Entry { name, name_span, node, mut value } in entries {
            if let Some(first) = self.origins.named.get(&(section, name)) {
                let help = self.report.has_room(false).then(|| {
                    format!(
                        "the first is on line {} of {}; rename or remove one",
                        first.file.line(first.name),
                        first.file.name
                    )
                });
                let fault = Fault::new(format!("{} is defined twice", quoted(name))).maybe_help(help);
                self.report.add(&self.file.source, name_span, fault);
            } else {
                anchor(&mut value, &self.file.path);
                all.insert(name.to_owned(), value);
                self.origins.named.insert((section, name), Origin { file: &self.file.source, node, name: name_span });
            }
        }
    }
}

/// Puts the paths of definitions built in Rust into the form that a file's would have.
pub(super) fn tidy_paths(defs: &mut Defs) {
    defs.sprites.values_mut().for_each(|sprite| sprite_paths(sprite, ""));
    defs.bodies.values_mut().for_each(|body| body_paths(body, ""));
    defs.sounds.values_mut().for_each(|sound| sound_paths(sound, ""));
    defs.scene.iter_mut().for_each(|scene| scene_paths(scene, ""));
}

/// Makes paths that were written in the file `holder` start from the source's root.
fn anchor<'a>(paths: impl IntoIterator<Item = &'a mut String>, holder: &str) {
    paths.into_iter().for_each(|written| *written = path::beside(holder, written));
}

fn trail_paths(system: &mut System, holder: &str) {
    anchor(system.trail.iter_mut().flat_map(|trail| &mut trail.texture), holder);
}

fn sprite_paths(sprite: &mut Sprite, holder: &str) {
    anchor(&mut sprite.texture, holder);
    trail_paths(&mut sprite.system, holder);
}

fn body_paths(body: &mut Body, holder: &str) {
    anchor(&mut body.model, holder);
    trail_paths(&mut body.system, holder);
}

fn sound_paths(sound: &mut Sound, holder: &str) {
    anchor(&mut sound.file, holder);
}

fn scene_paths(scene: &mut Scene, holder: &str) {
    anchor(scene.props.iter_mut().flat_map(|prop| &mut prop.model), holder);
}
