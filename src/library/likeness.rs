//! Fills in each sprite, body and sound that is `like` another.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::diagnostics::Diagnostics;
use super::place::Place;
use crate::defs::{Defs, LIKE, PathSegment, RecordType, field_states, take_fields};
use crate::syntax::{Fault, quoted};

/// Many definitions can be like one large one, so a small file could ask for any amount of memory.
const MAX_COPIED_MIB: usize = 16;

/// The fields of one definition that are not just defaults, each with the definition that sets it.
type Setters = Vec<Setter>;

#[derive(Clone)]
struct Setter {
    field: &'static str,
    definition: Rc<str>,
    /// A field can also leave its default because of another, as a fading sprite's `lifetime` does.
    is_written: bool,
    length: usize,
}

/// Which definition each copied field came from.
#[derive(Default)]
pub(super) struct Likeness(HashMap<&'static str, HashMap<Rc<str>, Setters>>);

impl Likeness {
    /// The definition that sets what is at `place`, if that is not the one that `place` is in.
    pub fn source_of(&self, place: &Place<'_>) -> Option<&str> {
        use PathSegment::{Field, Key};
        let [Field(section), Key(name), Field(field), ..] = place.segments()[..] else {
            return None;
        };
        let setters = self.0.get(section)?.get(name)?;
        let setter = setters.iter().find(|setter| setter.field == field)?;
        Some(&*setter.definition).filter(|&source| source != name)
    }
}

/// Copies the fields and clears each `like`, so that the definitions stand alone. A `like` that
/// names nothing stays, for the check of names to report.
pub(super) fn resolve(defs: &mut Defs, diagnostics: &mut Diagnostics<'_>) {
    let mut resolver = Resolver {
        diagnostics,
        copied: 0,
    };
    let likeness = [
        resolver.section("sprites", &mut defs.sprites, |sprite| &mut sprite.like),
        resolver.section("bodies", &mut defs.bodies, |body| &mut body.like),
        resolver.section("sounds", &mut defs.sounds, |sound| &mut sound.like),
    ];
    diagnostics.likeness = Likeness(likeness.into());
}

struct Resolver<'a, 'f> {
    diagnostics: &'a mut Diagnostics<'f>,
    /// How many bytes it would have taken to write out all that has been copied.
    copied: usize,
}

impl Resolver<'_, '_> {
    fn section<R: RecordType + Clone>(
        &mut self,
        section: &'static str,
        all: &mut BTreeMap<String, R>,
        like_of: fn(&mut R) -> &mut Option<String>,
    ) -> (&'static str, HashMap<Rc<str>, Setters>) {
        let likes = all.iter_mut().filter_map(|(name, record)| {
            let like = like_of(record).clone()?;
            Some((name.clone(), like))
        });
        let likes: BTreeMap<String, String> = likes.collect();
        let mut setters: HashMap<Rc<str>, Setters> = HashMap::new();
        for (name, like) in self.in_order(section, &likes) {
            let Some(source) = all.get(like) else {
                self.diagnostics.has_placeholders = true;
                continue;
            };
            let inherited = setters
                .entry(like.into())
                .or_insert_with(|| self.own_setters(section, like, source));
            let merged = merge(self.own_setters(section, name, &all[name]), inherited);
            self.copied += inherited.iter().map(|setter| setter.length).sum::<usize>();
            if self.copied > MAX_COPIED_MIB << 20 {
                let message = format!("`like` copies too much: the limit is {MAX_COPIED_MIB} MiB");
                self.refuse(section, name, Fault::new(message));
                break;
            }
            let source = source.clone();
            let is_copied = |field: &str| {
                let mut setters = merged.iter();
                setters.any(|setter| setter.field == field && *setter.definition != *name)
            };
            if let Some(record) = all.get_mut(name) {
                take_fields(record, source, is_copied);
                *like_of(record) = None;
            }
            setters.insert(name.into(), merged);
        }
        (section, setters)
    }

    /// The pairs of `likes`, each after the one that it is like. Those in a loop are reported, and
    /// left out.
    fn in_order<'l>(
        &mut self,
        section: &'static str,
        likes: &'l BTreeMap<String, String>,
    ) -> Vec<(&'l str, &'l str)> {
        let mut seen = HashSet::new();
        let mut order = Vec::new();
        for start in likes.keys() {
            let mut chain = Vec::new();
            let mut name = start.as_str();
            while let Some(like) = likes.get(name)
                && seen.insert(name)
            {
                chain.push((name, like.as_str()));
                name = like;
            }
            match chain.iter().position(|&(earlier, _)| earlier == name) {
                Some(first) => self.refuse(section, name, loop_fault(&chain[first..])),
                None => order.extend(chain.into_iter().rev()),
            }
        }
        order
    }

    fn own_setters(&self, section: &'static str, name: &str, record: &impl RecordType) -> Setters {
        let definition: Rc<str> = name.into();
        let states = field_states(record).into_iter();
        let setters = states.filter_map(|state| {
            let is_written = self.diagnostics.is_written(section, name, state.name);
            (state.name != LIKE && (is_written || !state.is_default)).then(|| Setter {
                field: state.name,
                definition: definition.clone(),
                is_written,
                length: state.length,
            })
        });
        setters.collect()
    }

    fn refuse(&mut self, section: &'static str, name: &str, fault: Fault) {
        let at = Place::entry(section, name).field(LIKE);
        self.diagnostics.add(&at, fault);
        self.diagnostics.has_placeholders = true;
    }
}

/// A definition's own fields win, except that one which it does not write gives way to one that is
/// written.
fn merge(mut own: Setters, inherited: &Setters) -> Setters {
    for setter in inherited {
        match own.iter_mut().find(|own| own.field == setter.field) {
            Some(own) if setter.is_written && !own.is_written => *own = setter.clone(),
            Some(_) => {}
            None => own.push(setter.clone()),
        }
    }
    own
}

/// `links` holds each definition in the loop, and the one that it is like.
fn loop_fault(links: &[(&str, &str)]) -> Fault {
    const SHOWN: usize = 6;
    let first = quoted(links[0].0);
    let steps = links.iter().take(SHOWN).map(|&(_, like)| quoted(like));
    let steps = Vec::from_iter(steps).join(", which is like ");
    let rest = if links.len() > SHOWN {
        ", and so on"
    } else {
        ""
    };
    Fault::new(format!("`like` leads back to {first} itself, in a loop"))
        .help(format!("{first} is like {steps}{rest}; remove one `like`"))
}
