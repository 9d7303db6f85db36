use tempora::assets::{LoadError, LoadErrorKind};
use tempora::prelude::*;
use tempora::scene::{Scene, SceneOptions, Summary};

use crate::support::*;

fn check(body: &str) -> Result<Summary, LoadError> {
    Scene::check(&load(body)?, &Animations::new(), &SceneOptions::new())
}

#[track_caller]
fn assert_over_limit(body: &str, what: &str) {
    let error = Game::default().try_spawn(body).unwrap_err();
    assert!(error.kind() == LoadErrorKind::Limit && error.message().contains(what), "{error}");
}

/// `count` items, each made from its index and the next.
fn chain(count: usize, item: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| item(index, index + 1) + ",").collect()
}

#[test]
fn entities_are_counted_through_their_parents_before_any_is_spawned() {
    let family = |children| {
        format!(r#"entities: [(name: "a", copies: 4096), (parent: "a", copies: {children})]"#)
    };
    assert_eq!(check(&family(4095)).unwrap().entities, 1 << 24);
    assert_over_limit(&family(4096), "entities");
    assert_over_limit(&family(u32::MAX), "entities");
}

#[test]
fn particles_and_tweens_are_counted_for_every_copy() {
    let smoke = |copies| {
        format!(
            r#"emitters: {{"e": (clip: "walk", capacity: 4096)}}, entities: [(copies: {copies}, emitters: ["e"])]"#
        )
    };
    assert_eq!(check(&smoke(4096)).unwrap().particles, 1 << 24);
    assert_over_limit(&smoke(4097), "emitters");
    let wide =
        format!(r#"emitters: {{"e": (capacity: 1, frames: [{}])}}"#, r#""art#0-3","#.repeat(999));
    assert_over_limit(&format!(r#"{wide}, entities: [(copies: 9999, emitters: ["e"])]"#), "frames");
    let tween = r#"(field: "x", to: 1, duration: "1s"),"#;
    assert_over_limit(
        &format!("entities: [(copies: 9000000, tweens: [{tween} {tween}])]"),
        "tweens",
    );
    let crowd = r#"entities: [(name: "a", copies: 2000000, animator: ())]"#;
    assert_over_limit(
        &format!(r#"{crowd}, timelines: {{"t": (steps: [Play(target: "a", clip: "walk")])}}"#),
        "steps",
    );
}

#[test]
fn parents_nest_64_deep_in_either_order() {
    let upwards = |count| {
        let line = chain(count, |this, next| format!(r#"(name: "{this}", parent: "{next}")"#));
        format!(r#"entities: [{line} (name: "{count}")]"#)
    };
    assert_eq!(check(&upwards(64)).unwrap().entities, 65);
    assert_over_limit(&upwards(65), "nesting");
    let downwards = chain(65, |this, next| format!(r#"(name: "{next}", parent: "{this}")"#));
    assert_over_limit(&format!(r#"entities: [(name: "0"), {downwards}]"#), "nesting");
}

#[test]
fn timelines_that_name_each_other_cannot_nest_or_multiply_without_end() {
    let nested = |count, uses: usize| {
        let timelines = chain(count, |this, next| {
            format!(r#""{this}": (steps: [{}])"#, format!(r#"Timeline("{next}"),"#).repeat(uses))
        });
        format!(r#"timelines: {{{timelines} "{count}": (steps: [Call("c")])}}"#)
    };
    assert_eq!(check(&nested(63, 1)).unwrap().timelines, 64);
    assert_over_limit(&nested(5000, 1), "nesting");
    assert_over_limit(&nested(5, 200), "steps");
}

#[test]
fn a_huge_text_is_refused() {
    assert_over_limit(&format!(r#"entities: [(sprite: (text: "{}"))]"#, "a".repeat(3000)), "text");
}

#[test]
fn a_labels_characters_are_counted_for_every_copy() {
    let text = "é".repeat(4096);
    let labels = |copies| format!(r#"entities: [(copies: {copies}, label: (text: "{text}"))]"#);
    assert_eq!(check(&labels(4096)).unwrap().entities, 4096);
    assert_over_limit(&labels(4097), "characters");
}
