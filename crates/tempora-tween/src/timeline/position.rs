//! Where a child goes in a timeline.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tempora_core::{Name, Time, secs};

use crate::error::TweenError;

/// What a position is measured from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Anchor {
    /// The end of everything so far. In a parallel group, the group's start.
    #[default]
    End,
    /// The start of the timeline or group.
    Start,
    /// The start of the child added last. Labels do not count.
    PreviousStart,
    /// The end of the child added last. Labels do not count.
    PreviousEnd,
    /// A label. One that does not exist yet is set at the end so far.
    Label(Name),
}

/// A position in a timeline: an anchor and an offset from it.
///
/// | Text | Typed |
/// |---|---|
/// | `1.5s` | `At::from(secs(1.5))` |
/// | `+=200ms`, `-=200ms` | `At::END.after(ms(200))`, `At::END.before(ms(200))` |
/// | `<`, `>-=1s` | `At::WITH_PREVIOUS`, `At::AFTER_PREVIOUS.before(secs(1.0))` |
/// | `hit`, `hit+=0.25` | `At::label("hit")`, `At::label("hit").after(ms(250))` |
///
/// A number with no unit is in seconds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct At {
    /// What it is measured from.
    pub anchor: Anchor,
    /// How much later than that it is. May be negative.
    pub offset: Time,
}

impl At {
    /// The end of everything so far, where children go by default.
    pub const END: Self = Self { anchor: Anchor::End, offset: Time::ZERO };
    /// The start of the child added last: `<`.
    pub const WITH_PREVIOUS: Self = Self { anchor: Anchor::PreviousStart, offset: Time::ZERO };
    /// The end of the child added last: `>`.
    pub const AFTER_PREVIOUS: Self = Self { anchor: Anchor::PreviousEnd, offset: Time::ZERO };

    /// The time of a label.
    pub fn label(name: impl Into<Name>) -> Self {
        Self { anchor: Anchor::Label(name.into()), offset: Time::ZERO }
    }

    /// This much later.
    #[must_use]
    pub fn after(self, time: Time) -> Self {
        Self { offset: self.offset + time, ..self }
    }

    /// This much earlier.
    #[must_use]
    pub fn before(self, time: Time) -> Self {
        self.after(-time)
    }
}

impl From<Time> for At {
    fn from(offset: Time) -> Self {
        Self { anchor: Anchor::Start, offset }
    }
}

impl FromStr for At {
    type Err = TweenError;

    fn from_str(text: &str) -> Result<Self, TweenError> {
        parse(text.trim()).ok_or_else(|| TweenError::Position(text.to_owned()))
    }
}

fn parse(text: &str) -> Option<At> {
    let (anchor, offset) = match (text.split_once("+="), text.split_once("-=")) {
        (Some((anchor, offset)), None) => (anchor.trim(), Some(time(offset)?)),
        (None, Some((anchor, offset))) => (anchor.trim(), Some(-time(offset)?)),
        (None, None) => (text, None),
        (Some(_), Some(_)) => return None,
    };
    let anchor = match anchor {
        "" => Anchor::End,
        "<" => Anchor::PreviousStart,
        ">" => Anchor::PreviousEnd,
        label
            if label.starts_with(|c: char| c.is_alphabetic() || c == '_')
                && !label.contains(['+', '=', '<', '>']) =>
        {
            Anchor::Label(label.into())
        }
        absolute => return time(absolute).filter(|_| offset.is_none()).map(At::from),
    };
    Some(At { anchor, offset: offset.unwrap_or_default() })
}

fn time(text: &str) -> Option<Time> {
    let seconds = || text.trim().parse().ok().map(secs);
    text.parse().ok().or_else(seconds)?.check().ok()
}

/// Writes the text form.
impl fmt::Display for At {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match &self.anchor {
            Anchor::Start => return self.offset.fmt(f),
            Anchor::End => "",
            Anchor::PreviousStart => "<",
            Anchor::PreviousEnd => ">",
            Anchor::Label(name) => name,
        })?;
        match self.offset.ticks() {
            0 => Ok(()),
            1.. => write!(f, "+={}", self.offset),
            _ => write!(f, "-={}", -self.offset),
        }
    }
}

/// Something that gives a position: an [`At`], a [`Time`], or text.
///
/// It is sealed.
pub trait IntoAt: sealed::Sealed {
    /// The position.
    ///
    /// # Errors
    /// If it is text that does not parse.
    fn into_at(self) -> Result<At, TweenError>;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::At {}
    impl Sealed for super::Time {}
    impl Sealed for &str {}
}

impl IntoAt for At {
    fn into_at(self) -> Result<At, TweenError> {
        Ok(self)
    }
}

impl IntoAt for Time {
    fn into_at(self) -> Result<At, TweenError> {
        Ok(self.into())
    }
}

impl IntoAt for &str {
    fn into_at(self) -> Result<At, TweenError> {
        self.parse()
    }
}
