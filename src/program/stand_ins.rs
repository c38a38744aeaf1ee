//! Systems that hold the places which a save has for them.

use super::{BodySystem, Conventions, Names, Program, SpriteSystem};
use crate::defs;
use crate::library::Library;

impl Program {
    /// A program with only empty systems of these names, to compile a library over. Those that the
    /// library lacks then keep their places, retired.
    pub fn of_stand_ins(
        sprites: &[&str],
        bodies: &[&str],
        host: Conventions,
        names: &mut Names,
    ) -> Self {
        let library = Library::default();
        let sprite = defs::Sprite::default();
        let body = defs::Body {
            physics: defs::Physics::Swept,
            visible: false,
            ..defs::Body::default()
        };
        Self {
            sprites: (sprites.iter())
                .map(|name| SpriteSystem::new(name, &sprite, &library, host, names))
                .collect(),
            bodies: (bodies.iter())
                .map(|name| BodySystem::new(name, &body, &library, host, names))
                .collect(),
            ..Self::default()
        }
    }
}
