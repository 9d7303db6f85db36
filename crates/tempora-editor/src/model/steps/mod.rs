//! The steps of a timeline: what they all have, where they fall, and which can be added.

mod choices;
mod layout;

use tempora::Name;
use tempora::assets::document::{Document, Step, TimelineDoc};

pub(crate) use self::choices::{TargetOffers, new_steps};
pub use self::layout::{Level, Span};
use super::default_with;

/// The name of the timeline that copied steps are written as.
const COPIED: &str = "copied";

/// Matches a step, with one arm for all the kinds that have a `target`.
macro_rules! aimed {
    ($step:expr, |$it:ident| $get:expr, $($other:pat => $otherwise:expr,)+) => {
        match $step {
            Step::Tween($it) => $get,
            Step::Play($it) => $get,
            Step::Burst($it) => $get,
            Step::SetParam($it) => $get,
            Step::Trigger($it) => $get,
            Step::Enter($it) => $get,
            Step::Sequence($it) | Step::Together($it) => $get,
            $($other => $otherwise,)+
        }
    };
}

/// The entity that a step names.
pub(crate) fn target(step: &Step) -> Option<&Name> {
    aimed!(step, |it| it.target.as_ref(), _ => None,)
}

/// `None` for a kind of step that cannot name an entity.
pub(crate) fn target_mut(step: &mut Step) -> Option<&mut Option<Name>> {
    aimed!(step, |it| Some(&mut it.target), _ => None,)
}

/// A step's `at`.
pub(crate) fn position(step: &Step) -> Option<&Name> {
    aimed!(step, |it| it.at.as_ref(),
        Step::Wait(it) => it.at.as_ref(),
        Step::Call(it) | Step::Label(it) | Step::Timeline(it) => it.at.as_ref(),
        _ => None,
    )
}

pub(crate) fn set_position(step: &mut Step, at: impl ToString) {
    let at = Some(at.to_string().into());
    aimed!(step, |it| it.at = at,
        Step::Wait(it) => it.at = at,
        Step::Call(it) | Step::Label(it) | Step::Timeline(it) => it.at = at,
        _ => {},
    );
}

/// The steps that are written inside a step.
pub(crate) fn group(step: &Step) -> Option<&TimelineDoc> {
    if let Step::Sequence(group) | Step::Together(group) = step { Some(group) } else { None }
}

pub(crate) fn group_mut(step: &mut Step) -> Option<&mut TimelineDoc> {
    if let Step::Sequence(group) | Step::Together(group) = step { Some(group) } else { None }
}

/// Visits the steps of a timeline and of its groups, each with the entity that it acts on if that
/// is not left to whoever plays it.
pub(crate) fn each<'a>(
    timeline: &'a TimelineDoc,
    outer: Option<&'a Name>,
    visit: &mut dyn FnMut(&'a Step, Option<&'a Name>),
) {
    let outer = timeline.target.as_ref().or(outer);
    for step in &timeline.steps {
        visit(step, target(step).or(outer));
        if let Some(group) = group(step) {
            each(group, outer, visit);
        }
    }
}

/// How many steps a timeline has, with those in its groups.
pub(super) fn count(timeline: &TimelineDoc) -> usize {
    timeline.steps.iter().map(|step| 1 + group(step).map_or(0, count)).sum()
}

/// Is given a step and the entity that it acts on, and says whether the step is to stay.
pub(super) type Keep<'a> = dyn FnMut(&mut Step, Option<&Name>) -> bool + 'a;

/// Visits the steps of all a document's timelines, and drops those that `keep` refuses.
pub(super) fn retain(document: &mut Document, keep: &mut Keep<'_>) {
    fn within(timeline: &mut TimelineDoc, outer: Option<&Name>, keep: &mut Keep<'_>) {
        let outer = timeline.target.as_ref().or(outer);
        timeline.steps.retain_mut(|step| {
            if let Some(group) = group_mut(step) {
                within(group, outer, keep);
            }
            let own = target(step).cloned();
            keep(step, own.as_ref().or(outer))
        });
    }
    document.timelines.0.iter_mut().for_each(|(_, timeline)| within(timeline, None, keep));
}

/// Whether a step's length is all its own to change, and none of it another timeline's.
pub(crate) fn can_stretch(step: &Step) -> bool {
    !matches!(step, Step::Timeline(_))
        && group(step).is_none_or(|group| group.steps.iter().all(can_stretch))
}

/// What a step does, in a few words.
pub(crate) fn describe(step: &Step) -> String {
    let inside = |group: &TimelineDoc, joint: &str| {
        group.steps.iter().take(8).map(describe).collect::<Vec<_>>().join(joint)
    };
    match step {
        Step::Tween(it) => it.field.to_string(),
        Step::Play(it) => format!("play {}", short(&it.clip)),
        Step::Burst(it) => format!("burst {}", it.emitter),
        Step::SetParam(it) => format!("set {}", it.param),
        Step::Trigger(it) => format!("trigger {}", it.param),
        Step::Enter(it) => format!("enter {}", it.state),
        Step::Call(it) => format!("call {}", it.name),
        Step::Label(it) | Step::Timeline(it) => it.name.to_string(),
        Step::Sequence(group) => inside(group, ", "),
        Step::Together(group) => inside(group, " + "),
        _ => "wait".into(),
    }
}

/// A clip's name without its sheet's.
pub(crate) fn short(clip: &str) -> &str {
    clip.rsplit('/').next().unwrap_or(clip)
}

/// Steps as text for the clipboard, which is a document that has only them.
pub(crate) fn to_text(steps: Vec<Step>) -> Option<String> {
    let timeline = default_with(|it: &mut TimelineDoc| it.steps = steps);
    default_with(|it: &mut Document| it.timelines.insert(COPIED, timeline)).to_ron().ok()
}

/// The steps that [`to_text`] wrote.
pub(crate) fn from_text(text: &str) -> Option<Vec<Step>> {
    Some(Document::from_ron(text).ok()?.timelines.remove(COPIED)?.steps)
}
