//! Numbers, names and the references to particles and colliders.

use glam::{Quat, Vec3, Vec4};
use rapier3d::prelude::{ColliderHandle, Pose};

use super::{Loaded, Persist, Reader, Writer, persist_choice, persist_fields};
use crate::collision::{Hittable, Thing};
use crate::defs::Cause;
use crate::math::{Key, Site};
use crate::program::{
    BodyRef, BodySystemId, ForceCentre, Name, ParticleId, ParticleRef, SpriteRef, SpriteSystemId,
    Variable,
};
use crate::save::{self, require};

macro_rules! persist_plain {
    ($($own:ty as $($saved:ty),+;)*) => {$($(
        impl Persist<$saved> for $own {
            #[inline]
            fn save(&self, _: &mut Writer<'_>) -> $saved {
                <$saved>::from(*self)
            }

            #[inline]
            fn load(saved: $saved, _: &mut Reader<'_>) -> Loaded<Self> {
                Ok(Self::from(saved))
            }
        }
    )+)*};
}

persist_plain! {
    bool as bool;
    u8 as u8;
    u32 as u32;
    u64 as u64, save::Count, save::Step;
    f32 as save::Number, save::Amount, save::Share, save::Scale, save::Moment;
    f64 as save::Time, save::Deadline;
    Vec3 as save::Vector, save::Velocity, save::Direction, save::DirectionOrZero;
    Vec4 as save::Vector4, save::Tint;
    Quat as save::Rotation;
}

/// A step has NaN for what is not known.
macro_rules! persist_unknown {
    ($($own:ty as $saved:ty;)*) => {$(
        impl Persist<Option<$saved>> for $own {
            fn save(&self, _: &mut Writer<'_>) -> Option<$saved> {
                (!self.is_nan()).then(|| (*self).into())
            }

            fn load(saved: Option<$saved>, _: &mut Reader<'_>) -> Loaded<Self> {
                Ok(saved.map_or(Self::NAN, Self::from))
            }
        }
    )*};
}

persist_unknown! {
    f32 as save::Number;
    f64 as save::Time;
}

impl Persist<save::Rotation> for [f32; 4] {
    fn save(&self, _: &mut Writer<'_>) -> save::Rotation {
        Quat::from_array(*self).into()
    }

    fn load(saved: save::Rotation, _: &mut Reader<'_>) -> Loaded<Self> {
        Ok(Quat::from(saved).to_array())
    }
}

impl Persist<(save::Vector, save::Rotation)> for Pose {
    fn save(&self, _: &mut Writer<'_>) -> (save::Vector, save::Rotation) {
        (self.translation.into(), self.rotation.into())
    }

    fn load(saved: (save::Vector, save::Rotation), _: &mut Reader<'_>) -> Loaded<Self> {
        Ok(Self::from_parts(saved.0.into(), saved.1.into()))
    }
}

impl Persist<u64> for Key {
    fn save(&self, _: &mut Writer<'_>) -> u64 {
        self.0
    }

    fn load(saved: u64, _: &mut Reader<'_>) -> Loaded<Self> {
        Ok(Self(saved))
    }
}

impl Persist<save::Name> for Name {
    fn save(&self, writer: &mut Writer<'_>) -> save::Name {
        writer.name(*self)
    }

    fn load(saved: save::Name, reader: &mut Reader<'_>) -> Loaded<Self> {
        reader.name(saved)
    }
}

impl Persist<save::Name> for Variable {
    fn save(&self, writer: &mut Writer<'_>) -> save::Name {
        writer.name(self.0)
    }

    fn load(saved: save::Name, reader: &mut Reader<'_>) -> Loaded<Self> {
        reader.name(saved).map(Self)
    }
}

impl Persist<save::Collider> for ColliderHandle {
    fn save(&self, writer: &mut Writer<'_>) -> save::Collider {
        writer.collider(*self)
    }

    fn load(saved: save::Collider, reader: &mut Reader<'_>) -> Loaded<Self> {
        reader.collider(saved)
    }
}

/// The program that a save is loaded into has the save's systems first, in the same order.
macro_rules! persist_system {
    ($($id:ident in $systems:ident;)*) => {$(
        impl Persist<save::$id> for $id {
            fn save(&self, _: &mut Writer<'_>) -> save::$id {
                save::$id(usize::from(*self) as u32)
            }

            fn load(save::$id(index): save::$id, reader: &mut Reader<'_>) -> Loaded<Self> {
                let index = index as usize;
                require(index < reader.program.$systems.len(), "a system is missing")?;
                Ok(index.into())
            }
        }
    )*};
}

persist_system! {
    BodySystemId in bodies;
    SpriteSystemId in sprites;
}

impl Persist<save::Thing> for Thing {
    fn save(&self, writer: &mut Writer<'_>) -> save::Thing {
        match *self {
            Self::Collider { handle, tag } => save::Thing::Collider(handle.save(writer), tag),
            Self::Particle(id) => save::Thing::Particle(id.save(writer)),
            Self::Target(name) => save::Thing::Target(name.save(writer)),
        }
    }

    fn load(saved: save::Thing, reader: &mut Reader<'_>) -> Loaded<Self> {
        Ok(match saved {
            save::Thing::Collider(collider, tag) => Self::Collider {
                handle: reader.load(collider)?,
                tag,
            },
            save::Thing::Particle(id) => Self::Particle(reader.load(id)?),
            save::Thing::Target(name) => Self::Target(reader.load(name)?),
        })
    }
}

/// A site in the state has its whole rotation, however little of that the host chose.
impl Persist<save::Site> for Site {
    fn save(&self, _: &mut Writer<'_>) -> save::Site {
        save::Site {
            position: self.position.into(),
            rotation: self.rotation.into(),
            velocity: self.velocity.into(),
        }
    }

    fn load(saved: save::Site, _: &mut Reader<'_>) -> Loaded<Self> {
        let site = Self::at(saved.position.into()).rotated(saved.rotation.into());
        Ok(site.moving(saved.velocity.into()))
    }
}

persist_fields! { ForceCentre as save::ForceCentre { position, direction } }
persist_fields! { BodyRef as save::BodyRef { system, slot, serial } }
persist_fields! { SpriteRef as save::SpriteRef { system, slot, serial } }
persist_fields! { ParticleId as save::ParticleId { system, serial, slot } }
persist_choice! { ParticleRef as save::ParticleRef { Sprite(sprite), Body(body) } }
persist_choice! { Hittable as save::Hittable { Collider(collider), Body(body) } }
persist_choice! { Cause as save::Cause { Rule, Timeout, Host, Lost, Replaced, Bounds, Killed } }
