//! Every public item of release 0.1.0, used with the types that it had then.
//!
//! It is compiled and never run. Each function covers one type: its traits, fields, variants,
//! constants and methods.

#![allow(dead_code, reason = "compiling is the test")]

/// Requires a type to implement each trait.
macro_rules! implements {
    ($type:ty: $($bound:path),+) => {
        $({
            fn check<T: $bound>() {}
            check::<$type>();
        })+
    };
}

/// Requires each field to be public and writable, and to have exactly this type.
macro_rules! fields {
    ($type:ty => $($field:ident: $field_type:ty,)+) => {
        $(let _: *mut $field_type = &raw mut any::<&mut $type>().$field;)+
    };
}

mod assets;
#[cfg(feature = "kira")]
mod audio;
mod defs_actions;
mod defs_systems;
mod draw;
mod engine;
mod guidance;
#[cfg(feature = "hecs")]
mod hecs_bridge;
mod library;
#[cfg(feature = "wgpu")]
mod render;
mod scene;
mod values;
#[cfg(feature = "viewer")]
mod viewer;
#[cfg(feature = "watch")]
mod watch;

/// Stands for a value that the host has.
fn any<T>() -> T {
    unreachable!("this module is never run")
}

fn iterates<T>(_: impl Iterator<Item = T>) {}
