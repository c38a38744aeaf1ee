//! The types that a field can have. Each job is a trait, implemented here for all but records and
//! choices.

pub(crate) mod color;
pub(crate) mod describe;
pub(crate) mod encode;
mod pair;
mod read;
pub(crate) mod read_list;
pub(crate) mod reader;
mod short_curve;
pub(crate) mod walk;

/// A type that a field can have.
pub(crate) trait FieldValue:
    reader::Read + walk::Walk + encode::Encode + describe::Describe + 'static
{
}

impl<T: reader::Read + walk::Walk + encode::Encode + describe::Describe + 'static> FieldValue
    for T
{
}
