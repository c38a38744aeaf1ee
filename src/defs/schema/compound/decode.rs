//! Deserializes records and choices. A field that is left out gets its default, and an unknown one
//! is an error.

use std::{fmt, marker::PhantomData};

use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::inherit::LIKE;
use super::visit::{ChoiceType, Compound, FieldVisitor, FieldVisitorMut, RecordType};
use crate::defs::schema::field::FieldSpec;
use crate::defs::schema::value::FieldValue;

/// Serde wants lists of names that last for ever, so the caller keeps them in a `static`.
type NameList = &'static [&'static str];

/// `fields` names the record's fields.
pub(crate) fn decode_record<'de, R: RecordType, D: Deserializer<'de>>(
    deserializer: D,
    fields: NameList,
) -> Result<R, D::Error> {
    deserializer.deserialize_struct(
        R::NAME,
        fields,
        FieldsDecoder {
            value: R::blank(),
            fields,
        },
    )
}

/// `fields` names the fields of each variant.
pub(crate) fn decode_choice<'de, C: ChoiceType, D: Deserializer<'de>>(
    deserializer: D,
    fields: &'static [Vec<&'static str>],
) -> Result<C, D::Error> {
    deserializer.deserialize_enum(
        C::NAME,
        C::VARIANTS,
        ChoiceDecoder {
            fields,
            choice: PhantomData,
        },
    )
}

struct ChoiceDecoder<C> {
    fields: &'static [Vec<&'static str>],
    choice: PhantomData<C>,
}

impl<'de, C: ChoiceType> Visitor<'de> for ChoiceDecoder<C> {
    type Value = C;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a variant of {}", C::NAME)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<C, A::Error> {
        let (index, variant) = access.variant_seed(NameDecoder {
            names: C::VARIANTS,
            is_variant: true,
        })?;
        let value = C::blank(index);
        match self.fields[index].as_slice() {
            [] => variant.unit_variant().map(|()| value),
            fields => variant.struct_variant(fields, FieldsDecoder { value, fields }),
        }
    }
}

/// Fills in the fields of a blank value.
struct FieldsDecoder<T> {
    value: T,
    fields: NameList,
}

impl<'de, T: Compound> Visitor<'de> for FieldsDecoder<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the fields of {}", T::NAME)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut access: A) -> Result<T, A::Error> {
        let mut given = Vec::new();
        while let Some(index) = access.next_key_seed(NameDecoder {
            names: self.fields,
            is_variant: false,
        })? {
            let name = self.fields[index];
            if given.contains(&name) {
                return Err(de::Error::duplicate_field(name));
            }
            given.push(name);
            access.next_value_seed(FieldDecoder {
                holder: &mut self.value,
                name,
            })?;
        }
        self.finish(&given)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut access: A) -> Result<T, A::Error> {
        let fields = self.fields;
        for (index, &name) in fields.iter().enumerate() {
            if access
                .next_element_seed(FieldDecoder {
                    holder: &mut self.value,
                    name,
                })?
                .is_none()
            {
                return self.finish(&fields[..index]);
            }
        }
        Ok(self.value)
    }
}

impl<T: Compound> FieldsDecoder<T> {
    /// The value, if every required field is among those `given`, or can be copied by `like`.
    fn finish<E: de::Error>(self, given: &[&str]) -> Result<T, E> {
        struct RequiredFields(Vec<&'static str>);
        impl FieldVisitor for RequiredFields {
            fn field<T: FieldValue>(&mut self, field: &'static FieldSpec, _: &T) {
                self.0.extend(field.is_required.then_some(field.name));
            }
        }
        let mut required = RequiredFields(Vec::new());
        self.value.visit(&mut required);
        match required.0.into_iter().find(|name| !given.contains(name)) {
            Some(name) if !given.contains(&LIKE) => Err(E::missing_field(name)),
            _ => Ok(self.value),
        }
    }
}

/// Decodes one value into the field `name` of `holder`.
struct FieldDecoder<'a, T> {
    holder: &'a mut T,
    name: &'static str,
}

impl<'de, T: Compound> DeserializeSeed<'de> for FieldDecoder<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        struct FieldSetter<'de, D: Deserializer<'de>> {
            name: &'static str,
            deserializer: Option<D>,
            result: Result<(), D::Error>,
        }
        impl<'de, D: Deserializer<'de>> FieldVisitorMut for FieldSetter<'de, D> {
            fn field<T: FieldValue>(&mut self, field: &'static FieldSpec, value: &mut T) {
                if let Some(deserializer) = self.deserializer.take_if(|_| field.name == self.name) {
                    self.result = T::decode(deserializer).map(|decoded| *value = decoded);
                }
            }
        }
        let mut setter = FieldSetter {
            name: self.name,
            deserializer: Some(deserializer),
            result: Ok(()),
        };
        self.holder.visit_mut(&mut setter);
        setter.result
    }
}

/// Decodes the name or the number of a field or variant, to its index among `names`.
struct NameDecoder {
    names: NameList,
    is_variant: bool,
}

impl<'de> DeserializeSeed<'de> for NameDecoder {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for NameDecoder {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "one of {:?}", self.names)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<usize, E> {
        let unknown = if self.is_variant {
            E::unknown_variant
        } else {
            E::unknown_field
        };
        self.names
            .iter()
            .position(|&known| known == name)
            .ok_or_else(|| unknown(name, self.names))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<usize, E> {
        let index = usize::try_from(number)
            .ok()
            .filter(|&index| index < self.names.len());
        index.ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(number), &self))
    }
}
