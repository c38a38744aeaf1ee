//! The `watch` feature.

use std::fmt::Debug;
use std::io;
use std::path::Path;

use flak::{Library, LoadError, Watcher};

use super::any;

fn watcher() {
    implements! { Watcher: Debug, Send }
    let _: io::Result<Watcher> = Watcher::new(any::<&str>());
    let _: io::Result<Watcher> = Watcher::new(any::<&Path>());
    let _: Option<Result<Library, LoadError>> = any::<&mut Watcher>().poll();
}
