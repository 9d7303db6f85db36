//! Ids in saved games, whose numbers depend on the order in which a program adds things.
//!
//! An id can lie anywhere in a component of the host's, where only serde reaches it. So each id
//! reports itself as it is written, the save lists the names of those that did, and each is
//! translated as it is read. serde passes no context down, and a wrapped deserialiser would miss
//! the ids within an untagged or flattened value. The context is therefore the thread's, for the
//! length of one call. Outside such a call, an id is its plain number.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::Fault;

/// What an id stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it")]
pub enum IdKind {
    Frame,
    Texture,
    Group,
    Clip,
    Marker,
    Machine,
    State,
    ClipSet,
}

/// The ids that a saved game holds.
#[derive(Debug, Default)]
pub struct UsedIds(BTreeSet<(IdKind, u32)>);

impl UsedIds {
    /// Those of one kind, in order.
    pub fn of(&self, kind: IdKind) -> impl Iterator<Item = u32> {
        self.within(kind, 0..u32::MAX)
    }

    /// Those of one kind that are among `ids`, in order.
    pub fn within(&self, kind: IdKind, ids: std::ops::Range<u32>) -> impl Iterator<Item = u32> {
        self.0.range((kind, ids.start)..(kind, ids.end)).map(|&(_, id)| id)
    }
}

/// From the ids of a saved game to those of this program.
pub trait Translator {
    /// The id that means now what `id` meant then.
    ///
    /// # Errors
    /// If what it stood for is gone.
    fn translate(&self, kind: IdKind, id: u32) -> Result<u32, Fault>;
}

enum Context {
    Plain,
    Writing(UsedIds),
    /// With the first fault so far.
    Reading(Rc<dyn Translator>, Option<Fault>),
}

thread_local! {
    static CONTEXT: RefCell<Context> = const { RefCell::new(Context::Plain) };
}

/// Runs `work` in `context`, and returns that too.
fn within<R>(context: Context, work: impl FnOnce() -> R) -> (R, Context) {
    /// Puts the outer context back, even if a component's serde code panics.
    struct Outer(Context);

    impl Drop for Outer {
        fn drop(&mut self) {
            CONTEXT.set(std::mem::replace(&mut self.0, Context::Plain));
        }
    }

    let _outer = Outer(CONTEXT.replace(context));
    (work(), CONTEXT.replace(Context::Plain))
}

/// Runs `write`, and lists the ids that it serialises or [notes](note).
pub fn noting<R>(write: impl FnOnce() -> R) -> (R, UsedIds) {
    match within(Context::Writing(UsedIds::default()), write) {
        (result, Context::Writing(used)) => (result, used),
        _ => unreachable!("every inner context has been left"),
    }
}

/// Runs `read`, with each id that it deserialises translated.
///
/// # Errors
/// If an id cannot be translated, or `read` fails.
pub fn translating<R>(
    translator: Rc<dyn Translator>,
    read: impl FnOnce() -> Result<R, Fault>,
) -> Result<R, Fault> {
    match within(Context::Reading(translator, None), read) {
        (_, Context::Reading(_, Some(fault))) => Err(fault),
        (result, _) => result,
    }
}

/// Runs `read`, with the ids that it deserialises left as they were saved.
pub fn untranslated<R>(read: impl FnOnce() -> R) -> R {
    within(Context::Plain, read).0
}

/// Reports an id that is being written.
#[inline]
pub fn note(kind: IdKind, id: u32) {
    CONTEXT.with_borrow_mut(|context| {
        if let Context::Writing(UsedIds(used)) = context {
            used.insert((kind, id));
        }
    });
}

/// Translates an id that has been read. A fault is kept for [`translating`] to return: as an error
/// of serde's, it would only make an untagged enum try its next variant.
pub fn translate(kind: IdKind, id: u32) -> u32 {
    CONTEXT.with_borrow_mut(|context| match context {
        Context::Reading(translator, first) => {
            translator.translate(kind, id).map_err(|fault| first.get_or_insert(fault)).unwrap_or(id)
        }
        _ => id,
    })
}

macro_rules! id_fields {
    ($($module:ident: $kind:ident($number:ty),)*) => {$(
        #[doc = concat!("For `#[serde(with)]` on the number of a ", stringify!($module), ".")]
        #[expect(missing_docs, reason = "only serde calls them")]
        pub mod $module {
            use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

            use super::IdKind;

            #[inline]
            pub fn serialize<S: Serializer>(id: &$number, to: S) -> Result<S::Ok, S::Error> {
                super::note(IdKind::$kind, (*id).into());
                id.serialize(to)
            }

            pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<$number, D::Error> {
                let id = super::translate(IdKind::$kind, <$number>::deserialize(from)?.into());
                <$number>::try_from(id).map_err(de::Error::custom)
            }
        }
    )*};
}

id_fields! {
    frame: Frame(u32),
    texture: Texture(u16),
    group: Group(u16),
    clip: Clip(u32),
    clip_set: ClipSet(u32),
    marker: Marker(u32),
    machine: Machine(u16),
}
