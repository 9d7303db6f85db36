//! The built-in and CSS eases against sampled values.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use tempora::{Ease, EaseError};

use crate::{Failure, expect_near, load, report};

const TOLERANCE: f64 = 1e-5;

/// A null marks a point where the engines disagree.
type Samples = Vec<Option<f64>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Recording {
    #[serde(rename = "engines", default)]
    _engines: IgnoredAny,
    #[serde(rename = "sources", default)]
    _sources: IgnoredAny,
    t: Vec<f32>,
    penner: BTreeMap<String, Samples>,
    cubic_bezier: Vec<Bezier>,
    steps: Vec<Steps>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Bezier {
    name: String,
    points: [f32; 4],
    values: Samples,
    #[serde(rename = "animejs_differs", default)]
    _note: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Steps {
    count: u32,
    jump: String,
    values: Samples,
    #[serde(rename = "gsap_differs", default)]
    _note: IgnoredAny,
}

fn compare(
    ease: Result<Ease, EaseError>,
    points: &[f32],
    samples: &Samples,
) -> Result<(), Failure> {
    let ease = ease?;
    if points.len() != samples.len() {
        return Err(format!("{} values for {} points", samples.len(), points.len()).into());
    }
    points.iter().zip(samples).filter_map(|(&t, &sample)| Some((t, sample?))).try_for_each(
        |(t, sample)| expect_near(&format!("at {t} it"), ease.apply(t).into(), sample, TOLERANCE),
    )
}

#[test]
fn eases_match_the_recording() {
    let Recording { t, penner, cubic_bezier, steps, .. } = load("easing.json");
    let penner = penner.into_iter().map(|(name, values)| (name.parse(), name, values));
    let beziers = cubic_bezier.into_iter().map(|Bezier { name, points, values, .. }| {
        (Ease::cubic_bezier(points[0], points[1], points[2], points[3]), name, values)
    });
    let steps = steps.into_iter().map(|Steps { count, jump, values, .. }| {
        let name = format!("steps({count}, {jump})");
        (name.parse(), name, values)
    });
    let all = penner.chain(beziers).chain(steps);
    report(all.map(|(ease, name, values)| (name, compare(ease, &t, &values))));
}
