//! Libraries and their problems.

use std::fmt::{Debug, Display};
use std::path::Path;

use flak::assets::AssetSource;
use flak::defs::Defs;
use flak::{Library, LoadError, Location, Problem};

use super::any;

fn load_error() {
    implements! { LoadError: Clone, Display, Debug, std::error::Error, Send, Sync }
    let _: &[Problem] = any::<&LoadError>().problems();
}

fn problem() {
    implements! { Problem: Clone, Debug, PartialEq, Display, Send, Sync }
    let _: bool = any::<&Problem>().is_warning();
    let _: &str = any::<&Problem>().message();
    let _: Option<&str> = any::<&Problem>().help();
    let _: Option<&Location> = any::<&Problem>().location();
}

fn location() {
    implements! { Location: Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Send, Sync }
    fields! { Location =>
        file: String, line: usize, column: usize,
    }
}

fn library() {
    implements! { Library: Clone, Debug, Default, Send, Sync }
    let _: Result<Library, LoadError> = Library::load(any::<&str>());
    let _: Result<Library, LoadError> = Library::load(any::<&Path>());
    let _: Result<Library, LoadError> =
        Library::from_source(any::<&dyn AssetSource>(), any::<&str>());
    let _: Result<Library, LoadError> = Library::from_ron(any::<&str>());
    let _: Result<Library, LoadError> =
        Library::from_defs(any::<Defs>(), any::<&dyn AssetSource>());
    let _: &Defs = any::<&Library>().defs();
    let _: &[Problem] = any::<&Library>().warnings();
}
