//! Reads and parses a file and all that it includes.

use std::collections::HashSet;
use std::io::{self, ErrorKind, Read};

use crate::assets::{AssetSource, path};
use crate::defs::{count_definitions, includes};
use crate::syntax::{self, Fault, Report, SourceFile, Span, SyntaxTree, grouped, quoted, similar};

const MAX_FILE_MIB: usize = 16;
const MAX_TOTAL_MIB: usize = 64;
const MAX_FILES: usize = 1_000;
const MAX_INCLUDE_DEPTH: usize = 32;
const MAX_DEFINITIONS: usize = 200_000;

pub(super) struct ParsedFile {
    /// Its path in the asset source.
    pub path: String,
    pub tree: SyntaxTree,
}

/// Every file that parses, each once and after those that it includes. `title` gives a path's name
/// in messages.
pub(super) fn parse_with_includes(
    source: &dyn AssetSource,
    root: &str,
    title: &dyn Fn(&str) -> String,
    report: &mut Report,
) -> Vec<ParsedFile> {
    let mut loader = IncludeLoader {
        source,
        title,
        report,
        seen: HashSet::new(),
        bytes: 0,
        files: Vec::new(),
    };
    loader.visit(root, None, 0);
    let mut definitions = 0;
    for file in &loader.files {
        definitions += count_definitions(&file.tree.root);
        if definitions > MAX_DEFINITIONS {
            let message = format!(
                "there are too many definitions and rules: the limit is {}",
                grouped(MAX_DEFINITIONS as f64)
            );
            loader
                .report
                .add(&file.tree.file, file.tree.root.label, Fault::new(message));
            return Vec::new();
        }
    }
    loader.files
}

struct IncludeLoader<'a> {
    source: &'a dyn AssetSource,
    title: &'a dyn Fn(&str) -> String,
    report: &'a mut Report,
    seen: HashSet<String>,
    bytes: usize,
    files: Vec<ParsedFile>,
}

impl IncludeLoader<'_> {
    /// Loads a file and its includes. `named_at` is where another file includes it.
    fn visit(&mut self, path: &str, named_at: Option<(&SourceFile, Span)>, depth: usize) {
        if self.seen.len() > MAX_FILES
            || self.bytes > MAX_TOTAL_MIB << 20
            || !self.seen.insert(self.source.identity(path))
        {
            return;
        }
        let bytes = match (self.read(path, depth), named_at) {
            (Ok(bytes), _) => bytes,
            (Err(fault), Some((file, span))) => return self.report.add(file, span, fault),
            (Err(fault), None) => return self.report.add_named((self.title)(path), fault),
        };
        let Some(tree) = syntax::parse((self.title)(path), &bytes, self.report) else {
            return;
        };
        drop(bytes);
        for (include, span) in includes(&tree.root) {
            self.visit(
                &path::beside(path, &include),
                Some((&tree.file, span)),
                depth + 1,
            );
        }
        self.files.push(ParsedFile {
            path: path.to_owned(),
            tree,
        });
    }

    fn read(&mut self, path: &str, depth: usize) -> Result<Vec<u8>, Fault> {
        if depth > MAX_INCLUDE_DEPTH {
            return Err(Fault::new(format!(
                "includes are nested too deeply: the limit is {MAX_INCLUDE_DEPTH}"
            )));
        }
        if self.seen.len() > MAX_FILES {
            return Err(Fault::new(format!(
                "too many files are included: the limit is {}",
                grouped(MAX_FILES as f64)
            )));
        }
        let bytes = read_file(self.source, path, MAX_FILE_MIB, self.report.has_room(false))?;
        self.bytes += bytes.len();
        if self.bytes > MAX_TOTAL_MIB << 20 {
            return Err(Fault::new(format!(
                "the included files are too large: the limit is {MAX_TOTAL_MIB} MiB in all"
            )));
        }
        Ok(bytes)
    }
}

/// The whole of a file of up to `max_mib` MiB. With `suggest`, a missing one is compared with its
/// neighbours.
pub(super) fn read_file(
    source: &dyn AssetSource,
    path: &str,
    max_mib: usize,
    suggest: bool,
) -> Result<Vec<u8>, Fault> {
    if path.is_empty() {
        return Err(Fault::new("this path names no file"));
    }
    let limit = max_mib << 20;
    let mut bytes = Vec::new();
    let read: io::Result<_> = source
        .open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    let shown = quoted(path);
    match read {
        Ok(length) if length > limit => Err(Fault::new(format!(
            "{shown} is too large: the limit is {max_mib} MiB"
        ))),
        Ok(_) => Ok(bytes),
        // In "sounds\thud.wav" the `\t` is a tab, which nobody means.
        Err(_) if path.contains(['\t', '\n', '\r', '\0']) => {
            let fault = Fault::new(format!(
                "the file {} was not found",
                quoted(&path.escape_debug().to_string())
            ));
            Err(fault
                .at_escape()
                .help("a lone backslash starts an escape; write `/` between folders, or double it"))
        }
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            let (folder, name) = path::split(path);
            let neighbours = if suggest {
                source.list(folder)
            } else {
                Vec::new()
            };
            let likely = similar(
                name,
                neighbours
                    .iter()
                    .map(String::as_str)
                    .filter(|&other| other != name),
            );
            let fault = Fault::new(format!("the file {shown} was not found"));
            Err(fault.maybe_help(likely.map(|likely| format!("did you mean {}?", quoted(likely)))))
        }
        Err(error) => Err(Fault::new(format!("{shown} cannot be read: {error}"))),
    }
}
