//! The macros that declare the definitions: `record!` for structs, and `choice!` for enums.
//!
//! Both declare a field in the same way:
//!
//! ```text
//! /// Its meaning, for rustdoc, the manual and `flak schema` alike.
//! name: Type ["unit"] = default => "what the default means", option(argument), option;
//! ```
//!
//! All that follows the type may be left out. A field with no default is required. The options are
//! the methods of [`FieldSpec`](super::field::FieldSpec): numbers must have `limits`, and text must
//! have a `role` or be an `asset`.

/// Declares a public struct and its schema.
///
/// `pub struct Trail as "a trail"` is a value in brackets of its own, which messages call "a
/// trail". With no `as` it is a group, whose fields a file writes among those of the struct or
/// variant that holds it.
///
/// `@joined` declares one field of the file that fills several fields of the struct, through
/// [`Joined`](super::compound::visit::Joined). It keeps what cannot be `Copy` out of a released enum
/// that is. It may stand before any plain field.
macro_rules! record {
    (
        $(#[doc = $doc:literal])+
        #[derive($($derive:ident),+)]
        $vis:vis struct $name:ident $(as $noun:literal)? {$(
            $(@joined {
                $(#[doc = $joined_doc:literal])+
                $joined:ident: $joined_type:ty
                    $(= $joined_default:expr $(=> $joined_meaning:literal)?)?;
                $($(#[doc = $part_doc:literal])+ $part:ident: $part_type:ty,)+
            })?
            $(#[doc = $field_doc:literal])+
            $field:ident: $type:ty $([$unit:literal])?
                $(= $default:expr $(=> $default_meaning:literal)?)?
                $(, $option:ident $(($argument:expr))?)*;
        )+}
    ) => {
        $(#[doc = $doc])+
        #[derive($($derive),+)]
        #[non_exhaustive]
        $vis struct $name {$(
            $($($(#[doc = $part_doc])+ pub $part: $part_type,)+)?
            $(#[doc = $field_doc])+
            $(#[doc = concat!(" Unit: ", $unit, ".")])?
            $(#[doc = concat!(
                " Default: `", stringify!($default), "`", $(" (", $default_meaning, ")",)? "."
            )])?
            pub $field: $type,
        )+}

        const _: () = {
            use $crate::defs::schema::expansion::*;

            impl Compound for $name {
                const NAME: &'static str = stringify!($name);
                const MEANING: &'static str = concat!($($doc),+);

                fn visit(&self, visitor: &mut impl FieldVisitor) {$(
                    $(
                        let joined = <$joined_type>::join(($(Clone::clone(&self.$part)),+));
                        joined.accept(field!(
                            $joined: $joined_type, [$($joined_doc)+]
                            $(default($joined_default) $($joined_meaning)?)?
                        ), visitor);
                    )?
                    self.$field.accept(field!(
                        $field: $type, [$($field_doc)+] $(unit $unit)?
                        $(default($default) $($default_meaning)?)? $(, $option($($argument)?))*
                    ), visitor);
                )+}

                fn visit_mut(&mut self, visitor: &mut impl FieldVisitorMut) {$(
                    $(
                        let mut joined = <$joined_type>::join(($(Clone::clone(&self.$part)),+));
                        joined.accept_mut(field!(
                            $joined: $joined_type, [$($joined_doc)+]
                            $(default($joined_default) $($joined_meaning)?)?
                        ), visitor);
                        ($(self.$part),+) = joined.split();
                    )?
                    self.$field.accept_mut(field!(
                        $field: $type, [$($field_doc)+] $(unit $unit)?
                        $(default($default) $($default_meaning)?)? $(, $option($($argument)?))*
                    ), visitor);
                )+}
            }

            impl RecordType for $name {
                fn blank() -> Self {
                    $($(
                        let joined: $joined_type = initial_value!($($joined_default)?);
                        let ($($part),+) = joined.split();
                    )?)+
                    Self { $($($($part,)+)? $field: initial_value!($($default)?),)+ }
                }
            }

            record_impls!($name $(as $noun)?);
        };
    };
}

/// Declares a public enum and its schema. Messages call it by the phrase after `as`.
///
/// A variant has no fields, or `{ fields }`, or `(one field)`. The last is a tuple variant, whose
/// one member still has a name for files to use, or else is a group. `with ALL` gives an enum with
/// no fields a list of its variants, and a `name` method.
macro_rules! choice {
    (
        $(#[doc = $doc:literal])+
        #[derive($($derive:ident),+)]
        pub enum $name:ident as $noun:literal with ALL {
            $($(#[doc = $variant_doc:literal])+ $variant:ident,)+
        }
    ) => {
        choice! {
            $(#[doc = $doc])+
            #[derive($($derive),+)]
            pub enum $name as $noun { $($(#[doc = $variant_doc])+ $variant,)+ }
        }

        impl $name {
            /// Every variant, each at the index that `as usize` gives it.
            pub(crate) const ALL: [Self; [$(Self::$variant),+].len()] = [$(Self::$variant),+];

            /// The variant's name, as files spell it.
            pub(crate) const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($variant),)+
                }
            }
        }
    };
    (
        $(#[doc = $doc:literal])+
        #[derive($($derive:ident),+)]
        pub enum $name:ident as $noun:literal {$(
            $(#[doc = $variant_doc:literal])+
            $variant:ident
            $({$(
                $(#[doc = $field_doc:literal])+
                $field:ident: $type:ty $([$unit:literal])?
                    $(= $default:expr $(=> $default_meaning:literal)?)?
                    $(, $option:ident $(($argument:expr))?)*;
            )+})?
            $((
                $(#[doc = $only_doc:literal])*
                $only:ident: $only_type:ty $(, $only_option:ident $(($only_argument:expr))?)*
            ))?,
        )+}
    ) => {
        $(#[doc = $doc])+
        #[derive($($derive),+)]
        #[non_exhaustive]
        pub enum $name {$(
            $(#[doc = $variant_doc])+
            $variant
            $({$(
                $(#[doc = $field_doc])+
                $(#[doc = concat!(" Unit: ", $unit, ".")])?
                $field: $type,
            )+})?
            $(($(#[doc = $only_doc])* $only_type))?,
        )+}

        const _: () = {
            use $crate::defs::schema::expansion::*;

            impl Compound for $name {
                const NAME: &'static str = stringify!($name);
                const MEANING: &'static str = concat!($($doc),+);

                fn visit(&self, _visitor: &mut impl FieldVisitor) {
                    match self {$(
                        Self::$variant $({ $($field),+ })? $(($only))? => {
                            $($($field.accept(field!(
                                $field: $type, [$($field_doc)+] $(unit $unit)?
                                $(default($default) $($default_meaning)?)?
                                $(, $option($($argument)?))*
                            ), _visitor);)+)?
                            $($only.accept(field!(
                                $only: $only_type, [$($only_doc)*]
                                $(, $only_option($($only_argument)?))*
                            ), _visitor);)?
                        }
                    )+}
                }

                fn visit_mut(&mut self, _visitor: &mut impl FieldVisitorMut) {
                    match self {$(
                        Self::$variant $({ $($field),+ })? $(($only))? => {
                            $($($field.accept_mut(field!(
                                $field: $type, [$($field_doc)+] $(unit $unit)?
                                $(default($default) $($default_meaning)?)?
                                $(, $option($($argument)?))*
                            ), _visitor);)+)?
                            $($only.accept_mut(field!(
                                $only: $only_type, [$($only_doc)*]
                                $(, $only_option($($only_argument)?))*
                            ), _visitor);)?
                        }
                    )+}
                }
            }

            /// The same variants with no fields, which therefore have numbers.
            enum Discriminant { $($variant),+ }

            impl ChoiceType for $name {
                const VARIANTS: &'static [&'static str] = &[$(stringify!($variant)),+];
                const VARIANT_MEANINGS: &'static [&'static str] = &[$(concat!($($variant_doc),+)),+];

                fn blank(index: usize) -> Self {
                    match [$(Discriminant::$variant),+][index] {$(
                        Discriminant::$variant => Self::$variant
                            $({ $($field: initial_value!($($default)?)),+ })?
                            $((<$only_type as Member>::unset()))?,
                    )+}
                }

                fn index(&self) -> usize {
                    match self {
                        $(Self::$variant { .. } => Discriminant::$variant as usize,)+
                    }
                }
            }

            choice_impls!($name as $noun);
        };
    };
}

/// Implements `Default` for records that have no required field.
macro_rules! default_from_schema {
    ($($name:ident),+) => {$(
        impl Default for $name {
            fn default() -> Self {
                $crate::defs::schema::compound::visit::RecordType::blank()
            }
        }
    )+};
}

/// Declares a choice that is another one with one more field, which comes first in the variants
/// that match the pattern. `@joined` keeps that field beside the enum.
macro_rules! with_side_field {
    ($name:ident: $choice:ty as $noun:literal, $variants:pat => $type:ty = $field:expr) => {
        pub(super) struct $name(pub $choice, pub $type);

        const _: () = {
            use $crate::defs::schema::expansion::*;

            const FIELD: FieldSpec = $field;

            impl Joined<($choice, $type)> for $name {
                fn join((choice, field): ($choice, $type)) -> Self {
                    Self(choice, field)
                }

                fn split(self) -> ($choice, $type) {
                    (self.0, self.1)
                }
            }

            impl Compound for $name {
                const NAME: &'static str = <$choice>::NAME;
                const MEANING: &'static str = <$choice>::MEANING;

                fn visit(&self, visitor: &mut impl FieldVisitor) {
                    if matches!(self.0, $variants) {
                        visitor.field(&FIELD, &self.1);
                    }
                    self.0.visit(visitor);
                }

                fn visit_mut(&mut self, visitor: &mut impl FieldVisitorMut) {
                    if matches!(self.0, $variants) {
                        visitor.field(&FIELD, &mut self.1);
                    }
                    self.0.visit_mut(visitor);
                }
            }

            impl ChoiceType for $name {
                const VARIANTS: &'static [&'static str] = <$choice>::VARIANTS;
                const VARIANT_MEANINGS: &'static [&'static str] = <$choice>::VARIANT_MEANINGS;

                fn blank(index: usize) -> Self {
                    Self(<$choice>::blank(index), Default::default())
                }

                fn index(&self) -> usize {
                    self.0.index()
                }
            }

            choice_impls!($name as $noun);
        };
    };
}

pub(crate) use {choice, default_from_schema, record, with_side_field};
