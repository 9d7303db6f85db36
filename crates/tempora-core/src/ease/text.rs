//! Eases as text, in the spellings of CSS and the common tween libraries.

use std::fmt;
use std::str::FromStr;

use super::{Ease, EaseError, Jump};
use crate::UnknownName;

/// The keywords of CSS that name a `cubic-bezier`, without their hyphens.
const CSS_BEZIERS: [(&str, [f32; 4]); 4] = [
    ("ease", [0.25, 0.1, 0.25, 1.0]),
    ("easein", [0.42, 0.0, 1.0, 1.0]),
    ("easeout", [0.0, 0.0, 0.58, 1.0]),
    ("easeinout", [0.42, 0.0, 0.58, 1.0]),
];

/// Other libraries' names for our families.
const FAMILY_ALIASES: [(&str, &str); 12] = [
    ("quadratic", "quad"),
    ("quartic", "quart"),
    ("quintic", "quint"),
    ("sinusoidal", "sine"),
    ("exponential", "expo"),
    ("circular", "circ"),
    ("power0", "linear"),
    ("power1", "quad"),
    ("power2", "cubic"),
    ("power3", "quart"),
    ("power4", "quint"),
    ("none", "linear"),
];

impl FromStr for Ease {
    type Err = EaseError;

    fn from_str(text: &str) -> Result<Self, EaseError> {
        let unknown = || UnknownName::new("ease", text, Self::NAMES).into();
        let Some((function, arguments)) = text.trim().split_once('(') else {
            return named(&letters(text)).ok_or_else(unknown);
        };
        let arguments =
            arguments.strip_suffix(')').map(|list| list.split(',').map(str::trim).collect());
        let arguments: Vec<&str> = arguments.unwrap_or_default();
        match letters(function).as_str() {
            "cubicbezier" => {
                let numbers: Option<Vec<f32>> = arguments.iter().map(|n| n.parse().ok()).collect();
                match numbers.as_deref() {
                    Some(&[x1, y1, x2, y2]) => Self::cubic_bezier(x1, y1, x2, y2),
                    _ => Err(EaseError::ControlPoints),
                }
            }
            "steps" => {
                let (count, jump) = steps(&arguments).ok_or(EaseError::StepsSyntax)?;
                Self::steps(count, jump)
            }
            _ => Err(unknown()),
        }
    }
}

/// `text` in lower case, without separators.
fn letters(text: &str) -> String {
    text.to_lowercase().replace(['_', '-', '.', ' '], "")
}

fn named(name: &str) -> Option<Ease> {
    if let Some(&(_, [x1, y1, x2, y2])) = CSS_BEZIERS.iter().find(|(css, _)| *css == name) {
        return Ease::cubic_bezier(x1, y1, x2, y2).ok();
    }
    if let Some(jump) = name.strip_prefix("step").and_then(jump) {
        return Ease::steps(1, jump).ok();
    }
    let name = name.replacen("ease", "", 1);
    let (family, direction) = ["inout", "in", "out", ""].into_iter().find_map(|direction| {
        Some((name.strip_suffix(direction).or(name.strip_prefix(direction))?, direction))
    })?;
    let alias = FAMILY_ALIASES.iter().find(|(alias, _)| *alias == family);
    match alias.map_or(family, |&(_, ours)| ours) {
        "linear" | "linearnone" => Some(Ease::Linear),
        family => {
            let wanted = format!("{family}{direction}");
            Ease::NAMES
                .iter()
                .position(|name| letters(name) == wanted)
                .map(|index| Ease::ALL[index])
        }
    }
}

fn steps(arguments: &[&str]) -> Option<(u32, Jump)> {
    match arguments {
        [count] => Some((count.parse().ok()?, Jump::End)),
        [count, position] => {
            Some((count.parse().ok()?, jump(letters(position).trim_start_matches("jump"))?))
        }
        _ => None,
    }
}

fn jump(name: &str) -> Option<Jump> {
    Jump::NAMES.iter().find(|(known, _)| *known == name).map(|&(_, jump)| jump)
}

/// Writes a form that parses back to the same ease, or a custom ease's name.
impl fmt::Display for Ease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CubicBezier(bezier) => {
                let [x1, y1, x2, y2] = bezier.points();
                write!(f, "cubic-bezier({x1}, {y1}, {x2}, {y2})")
            }
            Self::Steps(steps) => {
                write!(f, "steps({}, jump-{})", steps.count(), Jump::NAMES[steps.jump() as usize].0)
            }
            Self::Custom(custom) => f.pad(custom.name()),
            built_in => f.pad(built_in.index().map_or("", |index| Self::NAMES[index])),
        }
    }
}
