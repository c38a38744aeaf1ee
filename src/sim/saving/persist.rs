//! The pairing of a type in memory with its type in a save.

use super::{Reader, Writer};
use crate::save::SaveError;

pub(crate) type Loaded<T> = Result<T, SaveError>;

/// `S` is the type that stands for this one in a save.
pub(crate) trait Persist<S>: Sized {
    fn save(&self, writer: &mut Writer<'_>) -> S;

    fn load(saved: S, reader: &mut Reader<'_>) -> Loaded<Self>;
}

/// Pairs two structs whose fields have the same names. Those that are `unsaved` are given the
/// value that they have after a load.
macro_rules! persist_fields {
    (
        $own:ty as $saved:ty { $($field:ident),* $(,)? }
        $(unsaved { $($unsaved:ident: $value:expr),* $(,)? })?
    ) => {
        impl $crate::sim::saving::Persist<$saved> for $own {
            fn save(&self, writer: &mut $crate::sim::saving::Writer<'_>) -> $saved {
                type Saved = $saved;
                let Self { $($field,)* $($($unsaved: _,)*)? } = self;
                Saved { $($field: $crate::sim::saving::Persist::save($field, writer)),* }
            }

            fn load(
                saved: $saved,
                reader: &mut $crate::sim::saving::Reader<'_>,
            ) -> $crate::sim::saving::Loaded<Self> {
                Ok(Self {
                    $($field: $crate::sim::saving::Persist::load(saved.$field, reader)?,)*
                    $($($unsaved: $value,)*)?
                })
            }
        }
    };
}
pub(crate) use persist_fields;

/// Pairs two enums whose variants have the same names.
macro_rules! persist_choice {
    ($own:ty as $saved:ty { $($variant:ident $(($part:ident))?),* $(,)? }) => {
        impl $crate::sim::saving::Persist<$saved> for $own {
            #[allow(unused_variables, reason = "some enums have no data")]
            fn save(&self, writer: &mut $crate::sim::saving::Writer<'_>) -> $saved {
                type Saved = $saved;
                match self {$(
                    Self::$variant $(($part))? => {
                        Saved::$variant $(($crate::sim::saving::Persist::save($part, writer)))?
                    }
                )*}
            }

            #[allow(unused_variables, reason = "some enums have no data")]
            fn load(
                saved: $saved,
                reader: &mut $crate::sim::saving::Reader<'_>,
            ) -> $crate::sim::saving::Loaded<Self> {
                type Saved = $saved;
                Ok(match saved {$(
                    Saved::$variant $(($part))? => {
                        Self::$variant $(($crate::sim::saving::Persist::load($part, reader)?))?
                    }
                )*})
            }
        }
    };
}
pub(crate) use persist_choice;

impl<S, T: Persist<S>> Persist<Option<S>> for Option<T> {
    fn save(&self, writer: &mut Writer<'_>) -> Option<S> {
        self.as_ref().map(|value| value.save(writer))
    }

    fn load(saved: Option<S>, reader: &mut Reader<'_>) -> Loaded<Self> {
        saved.map(|saved| T::load(saved, reader)).transpose()
    }
}

impl<S, T: Persist<S>> Persist<Box<S>> for Box<T> {
    fn save(&self, writer: &mut Writer<'_>) -> Box<S> {
        Box::new(T::save(self, writer))
    }

    fn load(saved: Box<S>, reader: &mut Reader<'_>) -> Loaded<Self> {
        T::load(*saved, reader).map(Box::new)
    }
}

impl<S, T: Persist<S>> Persist<Vec<S>> for Vec<T> {
    fn save(&self, writer: &mut Writer<'_>) -> Vec<S> {
        writer.all(self)
    }

    fn load(saved: Vec<S>, reader: &mut Reader<'_>) -> Loaded<Self> {
        let mut all = Vec::with_capacity(saved.len());
        for one in saved {
            all.push(T::load(one, reader)?);
        }
        Ok(all)
    }
}

impl<S, T: Persist<S>> Persist<[S; 2]> for [T; 2] {
    fn save(&self, writer: &mut Writer<'_>) -> [S; 2] {
        self.each_ref().map(|value| value.save(writer))
    }

    fn load([first, second]: [S; 2], reader: &mut Reader<'_>) -> Loaded<Self> {
        Ok([T::load(first, reader)?, T::load(second, reader)?])
    }
}

impl<R, S, A: Persist<R>, B: Persist<S>> Persist<(R, S)> for (A, B) {
    fn save(&self, writer: &mut Writer<'_>) -> (R, S) {
        (self.0.save(writer), self.1.save(writer))
    }

    fn load(saved: (R, S), reader: &mut Reader<'_>) -> Loaded<Self> {
        Ok((A::load(saved.0, reader)?, B::load(saved.1, reader)?))
    }
}
