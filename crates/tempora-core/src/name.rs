//! Names, and the error for one that is not known.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::internal::SharedList;

/// A shared, immutable string that is cheap to clone.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Name(Arc<str>);

impl Name {
    /// The name as text.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Deref for Name {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        self
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<&Name> for Name {
    fn from(name: &Name) -> Self {
        name.clone()
    }
}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// A name that was looked up and not found, with the known name nearest to it.
///
/// That is worked out only when it is asked for, so a failed look-up is cheap.
///
/// ```
/// let error = tempora_core::UnknownName::new("clip", "wlak", ["idle", "walk"]);
/// assert_eq!(error.to_string(), r#"there is no clip "wlak"; did you mean "walk"?"#);
/// ```
#[derive(Clone)]
pub struct UnknownName {
    kind: &'static str,
    name: Name,
    suggestion: Arc<Suggestion>,
}

struct Suggestion {
    known: KnownNames,
    nearest: OnceLock<Option<Name>>,
}

enum KnownNames {
    Shared(SharedList<Name>),
    /// One after another, with where each ends.
    Copied(String, Vec<usize>),
}

impl SharedList<Name> {
    /// The error for `name`, a `kind` of thing that is not among these. It copies none of them.
    pub fn unknown(&self, kind: &'static str, name: &str) -> UnknownName {
        UnknownName::among(kind, name, KnownNames::Shared(self.clone()))
    }
}

impl UnknownName {
    /// The error for `name`, a `kind` of thing such as `"clip"`, given the names that exist.
    pub fn new(
        kind: &'static str,
        name: &str,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let (mut text, mut ends) = (String::new(), Vec::new());
        for known in known {
            text.push_str(known.as_ref());
            ends.push(text.len());
        }
        Self::among(kind, name, KnownNames::Copied(text, ends))
    }

    fn among(kind: &'static str, name: &str, known: KnownNames) -> Self {
        let suggestion = Arc::new(Suggestion { known, nearest: OnceLock::new() });
        Self { kind, name: name.into(), suggestion }
    }

    /// The kind of thing that was looked for.
    pub fn kind(&self) -> &'static str {
        self.kind
    }

    /// The name that was not found.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The most similar known name, if any is close.
    pub fn nearest(&self) -> Option<&str> {
        let Suggestion { known, nearest } = &*self.suggestion;
        let search = || match known {
            KnownNames::Shared(names) => {
                most_similar(&self.name, names.newest_first().map(Name::as_str))
            }
            KnownNames::Copied(text, ends) => {
                let starts = std::iter::once(&0).chain(ends);
                most_similar(&self.name, starts.zip(ends).map(|(&start, &end)| &text[start..end]))
            }
        };
        nearest.get_or_init(search).as_deref()
    }
}

fn most_similar<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<Name> {
    /// Edit distance is quadratic, and nobody mistypes a name longer than this.
    const LONGEST_COMPARED: usize = 128;
    /// Below this similarity a suggestion misleads more than it helps.
    const LEAST_SIMILARITY: f64 = 0.3;

    let folded = |text: &str| -> String {
        text.chars().take(LONGEST_COMPARED).flat_map(char::to_lowercase).collect()
    };
    let wanted = folded(name);
    known
        .map(|known| (strsim::normalized_damerau_levenshtein(&wanted, &folded(known)), known))
        .filter(|(similarity, _)| *similarity >= LEAST_SIMILARITY)
        // Ties go by spelling, so that the order of `known` does not matter.
        .max_by(|a, b| a.0.total_cmp(&b.0).then_with(|| b.1.cmp(a.1)))
        .map(|(_, known)| known.into())
}

impl PartialEq for UnknownName {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.name == other.name && self.nearest() == other.nearest()
    }
}

impl Eq for UnknownName {}

impl fmt::Debug for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UnknownName")
            .field("kind", &self.kind)
            .field("name", &self.name)
            .field("nearest", &self.nearest())
            .finish()
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no {} {:?}", self.kind, self.name)?;
        match self.nearest() {
            Some(nearest) => write!(f, "; did you mean {nearest:?}?"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for UnknownName {}
