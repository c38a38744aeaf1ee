//! `flak::viewer`.

use std::fmt::{Debug, Display};
use std::io;
use std::path::Path;

use flak::glam::Vec3;
use flak::scene::Stage;
use flak::viewer::{Input, Viewer, ViewerError};
use flak::{Error, Library, Settings};

use super::any;

fn viewer() {
    implements! { Viewer: Debug, Send }
    let _: Result<Viewer, ViewerError> = Viewer::new(any::<Library>(), any::<Settings>());
    let _: Result<Viewer, ViewerError> = Viewer::watch(any::<&str>(), any::<Settings>());
    let _: Result<Viewer, ViewerError> = Viewer::watch(any::<&Path>(), any::<Settings>());
    let _: Viewer = any::<Viewer>().with_title(any::<&str>());
    let _: Viewer = any::<Viewer>().with_title(any::<String>());
    let _: Viewer = any::<Viewer>().with_hint(any::<&str>());
    let _: Viewer = any::<Viewer>().with_hint(any::<String>());
    let _: Result<(), ViewerError> = any::<Viewer>().run();
    let _: Result<(), ViewerError> =
        any::<Viewer>().run_with(any::<Box<dyn FnMut(&mut Stage, &Input)>>());
}

fn input() {
    implements! { Input: Clone, Copy, Debug, Send, Sync }
    fields! { Input =>
        seconds: f32, eye: Vec3, aim: Option<Vec3>,
    }
}

fn viewer_error() {
    implements! { ViewerError: Debug, Display, std::error::Error, Send, Sync }
    let _ = ViewerError::NoDisplay;
    let _ = ViewerError::NoAdapter;
    let _ = ViewerError::Window(any::<String>());
    let _ = ViewerError::Watch(any::<io::Error>());
    let _ = ViewerError::Settings(any::<Error>());
}
