//! Merges files into one set of definitions, remembering where each was written.

use std::collections::BTreeMap;

use super::files::ParsedFile;
use super::source_map::{SourceMap, SourceNode};
use crate::assets::path;
use crate::defs::{Defs, defined_twice};
use crate::syntax::{Fault, Node, Report, SyntaxTree, quoted};

#[derive(Default)]
pub(super) struct Merged<'f> {
    pub defs: Defs,
    pub sources: SourceMap<'f>,
    pub first_effect: Option<String>,
}

/// The root file comes last, and only its scene is kept.
pub(super) fn merge<'f>(files: &'f [ParsedFile], report: &mut Report) -> Merged<'f> {
    let Merged {
        mut defs,
        mut sources,
        mut first_effect,
    } = Merged::default();
    for (index, ParsedFile { path, tree }) in files.iter().enumerate() {
        let is_root = index + 1 == files.len();
        let mut own = Defs::read(tree, report);
        resolve_paths(&mut own, path);
        // Naming every section makes a new one fail to compile until it is merged.
        let Defs {
            host,
            vars,
            sprites,
            bodies,
            sounds,
            effects,
            rules,
            scene,
        } = own;

        if is_root || first_effect.is_none() {
            let first = entries(tree, "effects")
                .iter()
                .find_map(|(key, _)| key.key());
            first_effect = first.map(str::to_owned).or(first_effect);
        }
        let mut merger = SectionMerger {
            tree,
            sources: &mut sources,
            report,
        };
        merger.add_vars(vars, &mut defs.vars);
        merger.add("sprites", sprites, &mut defs.sprites);
        merger.add("bodies", bodies, &mut defs.bodies);
        merger.add("sounds", sounds, &mut defs.sounds);
        merger.add("effects", effects, &mut defs.effects);
        defs.host.extend(host);

        let source = |node| SourceNode::new(&tree.file, node);
        let rule_nodes = tree.root.field("rules").map_or(&[][..], Node::items);
        sources
            .rules
            .extend(rule_nodes.iter().take(rules.len()).map(source));
        defs.rules.extend(rules);
        debug_assert_eq!(sources.rules.len(), defs.rules.len());
        if is_root {
            defs.scene = scene;
            sources.scene = tree.root.field("scene").map(source);
        }
    }
    Merged {
        defs,
        sources,
        first_effect,
    }
}

/// Makes the paths of assets, as written in the file `holder`, start from the source's root.
pub(super) fn resolve_paths(defs: &mut Defs, holder: &str) {
    defs.edit_paths(&mut |written| *written = path::beside(holder, written));
}

/// The keys and values of a section of a file, in the order written.
fn entries<'f>(tree: &'f SyntaxTree, section: &str) -> &'f [(Node, Node)] {
    tree.root.field(section).map_or(&[], Node::entries)
}

/// Merges the sections of one file that hold named definitions.
struct SectionMerger<'a, 'f> {
    tree: &'f SyntaxTree,
    sources: &'a mut SourceMap<'f>,
    report: &'a mut Report,
}

impl SectionMerger<'_, '_> {
    /// Adds the file's variables. One that an earlier file has too must have the same default.
    fn add_vars(&mut self, mut own: BTreeMap<String, f64>, all: &mut BTreeMap<String, f64>) {
        for (key, node) in entries(self.tree, "vars") {
            let Some((name, first)) = key.key().and_then(|name| Some((name, *all.get(name)?)))
            else {
                continue;
            };
            if own.remove(name).is_some_and(|default| default != first)
                && let Some(source) = self.sources.named.get(&("vars", name))
            {
                let fault = Fault::new(format!("the variable {} has two defaults", quoted(name)));
                let line = source.label.line(&source.file.text);
                let help = format!(
                    "it is {first} on line {line} of {}; make them agree",
                    source.file.name
                );
                self.report
                    .add(&self.tree.file, node.label, fault.help(help));
            }
        }
        self.add("vars", own, all);
    }

    /// Moves the file's `own` definitions into `all`, except those whose name an earlier file has
    /// taken.
    fn add<T>(
        &mut self,
        section: &'static str,
        mut own: BTreeMap<String, T>,
        all: &mut BTreeMap<String, T>,
    ) {
        let file = &self.tree.file;
        for (key, node) in entries(self.tree, section) {
            // A name that comes twice in this file has been reported, and only its first definition
            // was kept.
            let Some(name) = key.key() else { continue };
            let Some((owned_name, value)) = own.remove_entry(name) else {
                continue;
            };
            if let Some(first) = self.sources.named.get(&(section, name)) {
                let position = || (first.label.line(&first.file.text), first.file.name.as_str());
                let fault = defined_twice(name, self.report.has_room(false).then(position));
                self.report.add(file, key.label, fault);
            } else {
                all.insert(owned_name, value);
                self.sources.named.insert(
                    (section, name),
                    SourceNode {
                        file,
                        node,
                        label: key.label,
                    },
                );
            }
        }
    }
}
