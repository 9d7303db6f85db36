//! Names, and the error for one that is not known.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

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
/// ```
/// let error = tempora_core::UnknownName::new("clip", "wlak", ["idle", "walk"]);
/// assert_eq!(error.to_string(), r#"there is no clip "wlak"; did you mean "walk"?"#);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    kind: &'static str,
    name: Name,
    nearest: Option<Name>,
}

impl UnknownName {
    /// Edit distance is quadratic, and nobody mistypes a name longer than this.
    const LONGEST_COMPARED: usize = 128;
    /// Below this similarity a suggestion misleads more than it helps.
    const LEAST_SIMILARITY: f64 = 0.3;

    /// The error for `name`, a `kind` of thing such as `"clip"`, given the names that exist.
    pub fn new(
        kind: &'static str,
        name: &str,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let folded = |text: &str| -> String {
            text.chars().take(Self::LONGEST_COMPARED).flat_map(char::to_lowercase).collect()
        };
        let wanted = folded(name);
        let nearest = known
            .into_iter()
            .map(|known| {
                (strsim::normalized_damerau_levenshtein(&wanted, &folded(known.as_ref())), known)
            })
            .filter(|(similarity, _)| *similarity >= Self::LEAST_SIMILARITY)
            // Ties go by spelling, so that the order of `known` does not matter.
            .max_by(|a, b| a.0.total_cmp(&b.0).then_with(|| b.1.as_ref().cmp(a.1.as_ref())))
            .map(|(_, known)| known.as_ref().into());
        Self { kind, name: name.into(), nearest }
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
        self.nearest.as_deref()
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no {} {:?}", self.kind, self.name)?;
        match &self.nearest {
            Some(nearest) => write!(f, "; did you mean {nearest:?}?"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for UnknownName {}
