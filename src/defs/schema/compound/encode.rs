//! Serializes records and choices in the shape of an effect file.
//!
//! Serde's derive cannot do this: it turns a struct with a flattened group into a map, which `ron`
//! writes in curly brackets. Every field is written, even at its default, so formats that store no
//! names work too. The exception is a definition with `like` in a text format: there a field that is
//! written is not copied, so its defaults are left out.

use serde::ser::{SerializeStruct, SerializeStructVariant, Serializer};

use super::inherit::fields_left_to_like;
use super::visit::{ChoiceType, Compound, FieldVisitor, RecordType, field_names};
use crate::defs::schema::field::FieldSpec;
use crate::defs::schema::value::FieldValue;
use crate::defs::schema::value::encode::Encoded;

pub(crate) fn encode_record<R: RecordType, S: Serializer>(
    record: &R,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let left_out = match serializer.is_human_readable() {
        true => fields_left_to_like(record),
        false => Vec::new(),
    };
    let output =
        serializer.serialize_struct(R::NAME, field_names(record).len() - left_out.len())?;
    write_fields(record, StructOutput(output, left_out))?
        .0
        .end()
}

pub(crate) fn encode_choice<C: ChoiceType, S: Serializer>(
    choice: &C,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let index = choice.index();
    let variant = C::VARIANTS[index];
    match field_names(choice).len() {
        0 => serializer.serialize_unit_variant(C::NAME, index as u32, variant),
        count => {
            let output =
                serializer.serialize_struct_variant(C::NAME, index as u32, variant, count)?;
            write_fields(choice, VariantOutput(output))?.0.end()
        }
    }
}

/// What serde's two traits for writing fields have in common.
trait FieldOutput {
    type Error;

    fn write(&mut self, name: &'static str, value: &impl FieldValue) -> Result<(), Self::Error>;
}

/// The output, and the fields to leave out of it.
struct StructOutput<S>(S, Vec<&'static str>);

impl<S: SerializeStruct> FieldOutput for StructOutput<S> {
    type Error = S::Error;

    fn write(&mut self, name: &'static str, value: &impl FieldValue) -> Result<(), S::Error> {
        if self.1.contains(&name) {
            return self.0.skip_field(name);
        }
        self.0.serialize_field(name, &Encoded(value))
    }
}

struct VariantOutput<S>(S);

impl<S: SerializeStructVariant> FieldOutput for VariantOutput<S> {
    type Error = S::Error;

    fn write(&mut self, name: &'static str, value: &impl FieldValue) -> Result<(), S::Error> {
        self.0.serialize_field(name, &Encoded(value))
    }
}

/// Writes every field of `value`, and gives the output back.
fn write_fields<O: FieldOutput>(value: &impl Compound, output: O) -> Result<O, O::Error> {
    /// Holds the output until a write fails, and then the error.
    struct FieldWriter<O: FieldOutput>(Result<O, O::Error>);
    impl<O: FieldOutput> FieldVisitor for FieldWriter<O> {
        fn field<T: FieldValue>(&mut self, field: &'static FieldSpec, value: &T) {
            if let Ok(output) = &mut self.0
                && let Err(error) = output.write(field.name, value)
            {
                self.0 = Err(error);
            }
        }
    }
    let mut writer = FieldWriter(Ok(output));
    value.visit(&mut writer);
    writer.0
}
