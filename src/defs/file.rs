//! A whole file: its sections, and the way in to each job of the schema.

use std::collections::BTreeMap;

use serde::Serialize;

use super::action::Action;
use super::body::Body;
use super::rule::Rule;
use super::scene::Scene;
use super::schema::compound::describe::describe_record;
use super::schema::compound::read::read_record;
use super::schema::compound::visit::Compound;
use super::schema::compound::walk::{edit_field_paths, walk_fields};
use super::schema::field::Role;
use super::schema::limits::VARIABLE;
use super::schema::macros::{default_from_schema, record};
use super::schema::value::describe::TypeTable;
use super::schema::value::reader::Reader;
use super::schema::value::walk::OnFinding;
use super::sound::Sound;
use super::sprite::Sprite;
use super::system::System;
use crate::syntax::{Node, NodeKind, Report, Span, SyntaxTree};

record! {
    /// Everything that an effect file and its includes define.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Defs {
        /// The layers and targets that the game provides, so that they raise no warning.
        host: Vec<String> = Vec::new(), role(Role::Host);
        /// Every variable that formulas use, with its default. Files may repeat one if the defaults
        /// agree.
        vars: BTreeMap<String, f64> = BTreeMap::new(), limits(VARIABLE);
        /// Systems of flat, decorative particles. A sprite and a body cannot share a name.
        sprites: BTreeMap<String, Sprite> = BTreeMap::new();
        /// Systems of particles that hit and push things.
        bodies: BTreeMap<String, Body> = BTreeMap::new();
        /// Sounds for actions to play.
        sounds: BTreeMap<String, Sound> = BTreeMap::new();
        /// Lists of actions. These are what the game plays.
        effects: BTreeMap<String, Vec<Action>> = BTreeMap::new();
        /// Actions to run when something happens to a particle, in the order in which they run.
        rules: Vec<Rule> = Vec::new();
        /// A stage for flak's own tools. Games ignore it.
        scene: Option<Scene> = None;
    }
}

default_from_schema!(Defs);

record! {
    /// One effect file.
    #[derive(Debug)]
    struct EffectFile {
        /// Other files to merge in.
        include: Vec<String> = Vec::new(), role(Role::Include);
        /// What the file itself defines.
        defs: Defs;
    }
}

impl Defs {
    /// The shared fields of the sprite or body `name`.
    pub(crate) fn system(&self, name: &str) -> Option<&System> {
        let sprite = self.sprites.get(name).map(|sprite| &sprite.system);
        sprite.or_else(|| self.bodies.get(name).map(|body| &body.system))
    }

    /// Reads what one file defines, with its paths as written. Each value that cannot be read is
    /// reported, and a default or a placeholder takes its place.
    pub(crate) fn read(tree: &SyntaxTree, report: &mut Report) -> Self {
        let mut reader = Reader::new(&tree.file, report);
        let file = read_record::<EffectFile>(&mut reader, &tree.root, "the file", Self::NAME);
        file.map(|file| file.defs).unwrap_or_default()
    }

    /// Reports every value that breaks its field's limits, and every name and path.
    pub(crate) fn walk(&self, found: &mut OnFinding<'_>) {
        walk_fields(self, None, found);
    }

    /// Lets `edit` change the path of every asset.
    pub(crate) fn edit_paths(&mut self, edit: &mut dyn FnMut(&mut String)) {
        edit_field_paths(self, 0, edit);
    }
}

/// The paths that a file includes. Anything else that stands in their place is reported by
/// [`Defs::read`].
pub(crate) fn includes(root: &Node) -> Vec<(String, Span)> {
    let is_record = !matches!(root.kind, NodeKind::Tuple(_));
    let paths = match root.field("include").filter(|_| is_record) {
        Some(Node {
            kind: NodeKind::List(paths),
            ..
        }) => paths,
        Some(path) => std::slice::from_ref(path),
        None => &[],
    };
    paths
        .iter()
        .filter_map(|path| Some((path.text()?.to_owned(), path.label)))
        .collect()
}

/// How many definitions and rules a file holds, counted before memory is spent on them.
pub(crate) fn count_definitions(root: &Node) -> usize {
    let sections = ["sprites", "bodies", "sounds", "effects", "rules"]
        .into_iter()
        .filter_map(|name| root.field(name));
    sections
        .map(|section| section.entries().len() + section.items().len())
        .sum()
}

/// Every type that a file can hold, with the kind, unit, default, limits and meaning of each field.
pub fn describe_schema() -> impl Serialize {
    #[derive(Serialize)]
    struct Schema {
        root: &'static str,
        types: TypeTable,
    }
    let mut types = TypeTable::new();
    describe_record::<EffectFile>(&mut types);
    Schema {
        root: EffectFile::NAME,
        types,
    }
}

/// The kind of a whole file. Every type that it can hold is added to `types`.
#[cfg(feature = "cli")]
pub(crate) fn describe_file(types: &mut TypeTable) -> super::ValueKind {
    describe_record::<EffectFile>(types)
}
