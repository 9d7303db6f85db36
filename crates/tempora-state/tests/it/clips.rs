//! Clip definitions and their registry.

use glam::vec2;
use tempora_core::{FrameId, Plays, Time, ms, secs};
use tempora_state::internal::SeenAssets;
use tempora_state::{Clip, ClipDef, ClipDirection, ClipFault, ClipFrame, Clips, Machines};

fn strip(name: &str, frames: u32) -> ClipDef {
    ClipDef::new(name, (0..frames).map(FrameId)).fps(10.0)
}

fn built(def: ClipDef) -> Clip {
    let mut clips = Clips::new();
    let id = clips.insert(def).unwrap();
    clips.get(id).unwrap().clone()
}

fn first_frames(def: ClipDef) -> [u32; 8] {
    let clip = built(def);
    std::array::from_fn(|index| clip.pose_at(ms(100) * index as i64).index)
}

#[test]
fn a_clip_is_an_endless_forward_loop_at_12_fps_by_default() {
    let clip = built(ClipDef::new("walk", (0..6).map(FrameId)));
    assert_eq!((clip.cycle(), clip.total_duration()), (ms(500), None));
    assert_eq!(clip.def().direction, ClipDirection::Forward);
}

#[test]
fn each_direction_has_its_order() {
    let order = |direction| first_frames(strip("a", 3).direction(direction));
    assert_eq!(order(ClipDirection::Forward), [0, 1, 2, 0, 1, 2, 0, 1]);
    assert_eq!(order(ClipDirection::Reverse), [2, 1, 0, 2, 1, 0, 2, 1]);
    assert_eq!(order(ClipDirection::PingPong), [0, 1, 2, 1, 0, 1, 2, 1]);
    assert_eq!(order(ClipDirection::PingPongReverse), [2, 1, 0, 1, 2, 1, 0, 1]);
}

#[test]
fn each_leg_of_a_ping_pong_is_one_play() {
    let length = |frames, plays: u32| {
        built(strip("a", frames).direction(ClipDirection::PingPong).plays(plays)).total_duration()
    };
    assert_eq!([1, 2, 3].map(|plays| length(3, plays)), [300, 500, 700].map(|t| Some(ms(t))));
    assert_eq!([1, 2, 3].map(|plays| length(2, plays)), [200, 300, 400].map(|t| Some(ms(t))));
    assert_eq!(length(1, 2), Some(ms(200)));
}

#[test]
fn a_pose_outside_the_plays_is_the_first_or_last_frame() {
    let clip = built(strip("a", 3).plays(Plays::ONCE));
    let frames = [secs(f64::NAN), ms(-1), ms(300), Time::NEVER].map(|t| clip.pose_at(t).index);
    assert_eq!(frames, [0, 0, 2, 2]);
}

#[test]
fn no_boundary_comes_late_at_an_awkward_rate() {
    let clip = built(strip("a", 100).fps(11.0));
    assert_eq!([1.0, 2.0, 9.0].map(|t| clip.pose_at(secs(t)).index), [11, 22, 99]);
    assert_eq!(built(strip("a", 1).fps(1.0 / 0.3)).cycle(), ms(300));
}

#[test]
fn an_unplayable_clip_is_refused_with_its_fault() {
    let fault = |def| Clips::new().insert(def).unwrap_err().fault;
    let second = |frame: ClipFrame| ClipDef::new("a", [FrameId(0).into(), frame]);
    let frame = ClipFrame::new(FrameId(1));

    assert_eq!(fault(strip("a", 0)), ClipFault::NoFrames);
    assert_eq!(fault(strip("a", 1).plays(0)), ClipFault::NoPlays);
    for fps in [0.0, -1.0, f64::NAN, f64::INFINITY, 1e-9, 1e12] {
        assert!(matches!(fault(strip("a", 1).fps(fps)), ClipFault::Fps(_)), "{fps}");
    }
    for duration in [Time::ZERO, ms(-1), secs(f64::NAN), secs(3601.0)] {
        let def = second(frame.clone().duration(duration));
        assert!(
            matches!(fault(def), ClipFault::Duration { frame: 1, duration: found, .. } if found == duration)
        );
    }
    let adrift = second(frame.offset(vec2(f32::NAN, 0.0)));
    assert!(matches!(fault(adrift), ClipFault::Offset { frame: 1, .. }));
    assert_eq!(fault(strip("a", 10_000).fps(1.0 / 3600.0)), ClipFault::TooLong);

    let error = Clips::new().insert(strip("walk", 0)).unwrap_err();
    assert_eq!(error.to_string(), r#"clip "walk": it has no frames"#);
}

fn seen(clips: &Clips) -> SeenAssets {
    let mut seen = SeenAssets::default();
    seen.catch_up(clips, &Machines::new());
    seen
}

fn any_clip_replaced(clips: &Clips, earlier: &SeenAssets) -> bool {
    earlier.refit_for(clips, &Machines::new()).is_some()
}

#[test]
fn a_registry_that_is_swapped_for_a_clone_with_other_additions_counts_as_replaced() {
    let mut clips = Clips::new();
    clips.insert(strip("idle", 1)).unwrap();
    let mut clone = clips.clone();
    clips.insert(strip("walk", 2)).unwrap();
    clone.insert(strip("walk", 3)).unwrap();
    assert!(any_clip_replaced(&clone, &seen(&clips)));
}

#[test]
fn a_replaced_clip_keeps_its_id() {
    let mut clips = Clips::new();
    let walk = clips.insert(strip("walk", 2)).unwrap();
    let earlier = seen(&clips);

    clips.insert_all([strip("idle", 1), strip("walk", 2)]).unwrap();
    assert!(!any_clip_replaced(&clips, &earlier));
    assert_eq!(clips.insert(strip("walk", 5)), Ok(walk));
    assert!(any_clip_replaced(&clips, &earlier));
    assert_eq!(clips.get(walk).unwrap().def(), &strip("walk", 5));
}

#[test]
fn replacing_all_hides_the_rest_but_keeps_their_ids() {
    let mut clips = Clips::new();
    let ids = clips.insert_all([strip("idle", 1), strip("walk", 2)]).unwrap();

    clips.replace_all([strip("run", 3), strip("walk", 4)]).unwrap();
    assert_eq!(clips.iter().map(|(_, clip)| clip.name()).collect::<Vec<_>>(), ["walk", "run"]);
    assert!(clips.id("idle").is_err());
    assert_eq!(clips.get(ids[0]).unwrap().name(), "idle");
    assert_eq!(clips.insert(strip("idle", 1)), Ok(ids[0]));
}

#[test]
fn a_set_with_one_bad_clip_changes_nothing() {
    let mut clips = Clips::new();
    clips.insert(strip("walk", 2)).unwrap();
    let earlier = seen(&clips);

    assert_eq!(clips.replace_all([strip("walk", 3), strip("run", 0)]).unwrap_err().clip, "run");
    let twice = clips.insert_all([strip("walk", 3), strip("walk", 4)]);
    assert_eq!(twice.unwrap_err().fault, ClipFault::DuplicateName);
    assert!(!any_clip_replaced(&clips, &earlier));
    assert_eq!(clips.iter().count(), 1);
}

#[test]
fn an_unknown_name_suggests_the_nearest() {
    let mut clips = Clips::new();
    clips.insert(ClipDef::new("walk", [ClipFrame::new(FrameId(0)).marker("step")])).unwrap();
    assert_eq!(clips.id("wlak").unwrap_err().nearest(), Some("walk"));
    assert_eq!(clips.marker("stpe").unwrap_err().nearest(), Some("step"));
    assert_eq!(clips.marker_name(clips.marker("step").unwrap()), Some("step"));
}
