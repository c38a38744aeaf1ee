//! What the schema knows of a field, apart from its type and its default.

use serde::Serialize;

use super::limits::FieldLimits;

/// A field's declaration. The methods that take and return `Self` are the options that can follow a
/// field in `record!` and `choice!`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FieldSpec {
    pub name: &'static str,
    /// Its doc comment, as one line.
    pub meaning: &'static str,
    pub unit: Option<&'static str>,
    pub is_required: bool,
    /// What the default means, where the value alone does not say.
    pub default_meaning: Option<&'static str>,
    pub limits: Option<FieldLimits>,
    pub role: Option<Role>,
    pub max_items: Option<usize>,
    pub is_whole: bool,
    pub is_direction: bool,
    /// A file that gives this other field a value, and leaves this one out, means `None`.
    pub none_with: Option<&'static str>,
    pub takes_formula: bool,
}

/// What the text in a field stands for. The library checks or loads it accordingly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    /// A name that is being given to something.
    Name,
    /// A layer that something is being put in.
    Layer,
    /// A layer or target that the game provides. Any text will do.
    Host,
    /// A layer, body system or prop to match, or `"ally"` or `"enemy"`.
    Filter,
    /// A game's target, a body system or a prop to steer by.
    Target,
    /// The name of a sprite or body system.
    System,
    /// The name of a sprite system.
    Sprite,
    /// The name of a body system.
    Body,
    /// The name of an effect.
    Effect,
    /// The name of a sound.
    Sound,
    /// The name of exactly one prop.
    Prop,
    /// The path of another effect file.
    Include,
    /// The path of an asset.
    #[serde(untagged)]
    Asset(AssetKind),
}

/// What kind of file a path names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AssetKind {
    Texture,
    Model,
    Clip,
}

/// What a type holds, which decides what its fields must declare.
#[derive(Clone, Copy)]
pub(crate) enum Content {
    /// The field must have limits.
    Numbers,
    /// The field must have a role.
    Text,
    Other,
}

impl FieldSpec {
    /// A required field with no unit and no options.
    pub const fn new(name: &'static str, meaning: &'static str) -> Self {
        Self {
            name,
            meaning: meaning.trim_ascii(),
            unit: None,
            is_required: true,
            default_meaning: None,
            limits: None,
            role: None,
            max_items: None,
            is_whole: false,
            is_direction: false,
            none_with: None,
            takes_formula: false,
        }
    }

    /// Bounds every number in the field.
    pub const fn limits(self, limits: FieldLimits) -> Self {
        Self {
            limits: Some(limits),
            ..self
        }
    }

    /// Says what every text in the field stands for.
    pub const fn role(self, role: Role) -> Self {
        Self {
            role: Some(role),
            ..self
        }
    }

    /// Makes every text in the field the path of an asset.
    pub const fn asset(self, kind: AssetKind) -> Self {
        self.role(Role::Asset(kind))
    }

    /// Bounds the length of a list.
    pub const fn max_items(self, count: usize) -> Self {
        Self {
            max_items: Some(count),
            ..self
        }
    }

    /// Requires both ends of a range to be whole numbers.
    pub const fn whole(self) -> Self {
        Self {
            is_whole: true,
            ..self
        }
    }

    /// Requires a vector not to be zero.
    pub const fn direction(self) -> Self {
        Self {
            is_direction: true,
            ..self
        }
    }

    /// Makes `None` the default of an optional field wherever the field `other` has a value.
    pub const fn none_with(self, other: &'static str) -> Self {
        Self {
            none_with: Some(other),
            ..self
        }
    }

    /// Lets a file write a formula in place of the number. The action or rule that the field is in
    /// must end with a `formulas` field, which takes it.
    pub const fn formula(self) -> Self {
        Self {
            takes_formula: true,
            ..self
        }
    }

    /// Stops the build if a field with this content lacks an option that it needs, or has one that
    /// it cannot use.
    pub const fn validated(self, content: Content) -> Self {
        let has_numbers = matches!(content, Content::Numbers);
        let has_text = matches!(content, Content::Text);
        assert!(
            has_numbers == self.limits.is_some(),
            "numbers need `limits(...)`, and only they"
        );
        assert!(
            has_text == self.role.is_some(),
            "text needs `role(...)` or `asset(...)`, and only it"
        );
        self
    }
}
