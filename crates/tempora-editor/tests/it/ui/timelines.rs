use egui::{Event, Key, Modifiers, vec2};
use tempora::assets::document::Step;
use tempora::{Time, ms};
use tempora_editor::model::Level;

use super::User;
use crate::folder::{Folder, SHOW};

impl User {
    /// The show's timeline `slide`, on a ruler of five seconds.
    pub(super) fn sliding(folder: &Folder) -> Self {
        let mut user = Self::opening(folder, "show.ron", SHOW);
        user.clicks(&["Pause", "Restart", "Actual size", "Timeline slide"]);
        user
    }

    pub(super) fn steps(&self, timeline: &str) -> &[Step] {
        &self.document().timelines.get(timeline).unwrap().steps
    }

    /// When each step starts and ends, in milliseconds.
    fn spans(&self, timeline: &str) -> Vec<(i64, i64)> {
        let doc = self.document().timelines.get(timeline).unwrap();
        let spans = Level::at(self.file().scope(), doc, &[]).unwrap().0.spans(&doc.steps);
        spans.iter().map(|it| (it.start.as_ms() as i64, it.end.as_ms() as i64)).collect()
    }

    /// Puts the playhead at a share of the ruler.
    fn scrub_to(&mut self, share: f32) {
        let area = self.find("Timeline scrubber").rect();
        let place = area.lerp_inside(vec2(share, 0.0)) + vec2(0.0, 8.0);
        self.drag(place, place);
    }

    /// Drags something along the ruler, by a share of that.
    fn slide(&mut self, name: &str, share: f32) {
        self.drag_by(name, self.find("Timeline scrubber").rect().width() * share, 0.0);
    }
}

#[test]
fn a_new_timeline_takes_every_kind_of_step_at_the_playhead_and_plays() {
    let folder = Folder::new();
    let mut user = User::sliding(&folder);
    user.clicks(&["hero", "Add a part", "New emitter…", "red (picture)", "New timeline"]);
    user.fill("Name", "intro");
    user.scrub_to(1.0 / 3.0);
    for (kind, name) in [
        ("Tween", "rotation"),
        ("Keyframes", "alpha"),
        ("Play a clip", "run"),
        ("Burst", "particles"),
        ("Set a parameter", "speed"),
        ("Fire a trigger", "strike"),
        ("Enter a state", "hit"),
        ("Another timeline", "hop"),
    ] {
        user.click("Add a step");
        user.choose(kind, name);
    }
    user.clicks(&["Add a step", "Call", "Add a step", "Label", "Add a step", "Wait"]);
    assert_eq!(user.spans("intro").iter().map(|it| it.0).collect::<Vec<_>>(), [1000; 11]);

    assert_eq!(user.fault(), None);
    let scene = user.played(1500);
    assert_eq!(scene.transform(0).unwrap().rotation, 45_f32.to_radians());
    assert_eq!((scene.position(0).unwrap().y, scene.machine(0).unwrap().active), (160.0, Some(2)));
}

#[test]
fn steps_are_dragged_and_stretched_and_snap_to_round_times_and_each_other() {
    let folder = Folder::new();
    let mut user = User::sliding(&folder);
    let before = user.document().clone();
    user.slide("Step 1", 0.103);
    assert_eq!(user.spans("slide"), [(500, 2500), (1000, 1000), (2000, 4000)]);
    user.undoes_in_one_step_to(&before);

    user.slide("End of step 1", -0.197);
    user.slide("Start of step 3", -0.095);
    assert_eq!(user.spans("slide"), [(500, 1500), (1000, 1000), (1500, 4000)]);
    user.click("Snap");
    user.slide("Step 2", 0.025);
    assert_eq!(user.spans("slide")[1], (1125, 1125));
}

#[test]
fn steps_are_copied_pasted_nested_and_removed() {
    let folder = Folder::new();
    let mut user = User::sliding(&folder);
    user.click("Step 1");
    user.click_with(Modifiers::SHIFT, "Step 2");
    user.0.event(Event::Copy);
    user.scrub_to(0.8);
    user.clicks(&["Steps", "Paste at the playhead"]);
    assert_eq!(user.spans("slide")[3..], [(4000, 6000), (5000, 5000)]);

    user.press(Modifiers::COMMAND, Key::G);
    user.fill("Plays", "2");
    assert_eq!(user.spans("slide")[3..], [(4000, 8000)]);
    user.double_click("Step 4");
    user.click("Step 2");
    user.press(Modifiers::NONE, Key::Delete);
    user.click("Leave the group");
    let Step::Sequence(group) = &user.steps("slide")[3] else { panic!() };
    assert_eq!((group.target.as_deref(), group.steps.len()), (Some("box"), 1));
    assert_eq!((user.document().entities.len(), user.fault()), (3, None));

    user.0.event(Event::Paste("not steps".into()));
    user.settle();
    assert!(user.sees("The clipboard has no steps"));
}

#[test]
fn with_key_on_moving_an_entity_sets_keyframes_that_can_be_dragged() {
    let folder = Folder::new();
    let mut user = User::sliding(&folder);
    user.clicks(&["New timeline", "Key"]);
    let (before, middle) = (user.document().clone(), user.center("Editing view"));
    user.scrub_to(1.0 / 3.0);
    user.drag(middle, middle + vec2(60.0, 0.0));
    user.undoes_in_one_step_to(&before);
    user.scrub_to(2.0 / 3.0);
    user.drag(middle + vec2(60.0, 0.0), middle + vec2(60.0, 80.0));
    let place = |user: &User, time| user.played(time).position(0).unwrap().to_array();
    assert_eq!(
        [0, 1000, 2000].map(|time| place(&user, time)),
        [[320.0, 180.0], [380.0, 180.0], [380.0, 260.0]]
    );
    assert_eq!((user.steps("timeline").len(), &user.document().entities), (1, &before.entities));

    user.slide("Key 1 of step 1", 0.5 / 3.0);
    assert_eq!([1500, 2000].map(|time| place(&user, time)), [[380.0, 180.0], [380.0, 260.0]]);
}

#[test]
fn a_key_within_a_tween_of_one_axis_splits_that_tween() {
    let folder = Folder::new();
    let mut user = User::sliding(&folder);
    user.clicks(&["box", "Key"]);
    user.scrub_to(0.2);
    user.press(Modifiers::SHIFT, Key::ArrowRight);
    let Step::Tween(tween) = &user.steps("slide")[0] else { panic!() };
    let durations: Vec<Time> = tween.keyframes.iter().map(|key| key.duration).collect();
    assert_eq!((durations, user.steps("slide").len()), (vec![ms(1000); 2], 3));
    assert_eq!([1000, 2000].map(|time| user.played(time).position(2).unwrap().x), [210.0, 300.0]);
}

#[test]
fn a_timeline_is_renamed_and_removed_with_what_plays_it() {
    let folder = Folder::new();
    let mut user = User::sliding(&folder);
    user.fill("Name", "glide");
    assert_eq!(user.document().play[0].timeline, "glide");
    user.click("Remove the timeline");
    assert!(user.document().play.is_empty() && user.document().timelines.0.len() == 1);
}

#[test]
fn looking_at_steps_and_states_that_cannot_play_changes_none_of_them() {
    let folder = Folder::new();
    let text = r##"(version: 1,
        emitters: {"e": (size_curve: [(NaN, inf), (-4, 1)], color_gradient: [(9, (NaN, 0, 0)), (NaN, "#fff")])},
        machines: {"m": (params: {"p": Direction}, initial: "gone", graph: (states: {"a": (NaN, 1e30)}), states: {
            "a": (clips: [(true, "x")], transitions: [(to: "a", when: ["p > NaN", "", "not "], on_finish: true, at: "1s")])})},
        timelines: {"t": (plays: 0, steps: [
            Tween(at: "nowhere-=9s", field: "own", to: "text", by: true, speed: 0, plays: "forever", ease: "own"),
            Tween(target: "odd", field: "position", path: Bezier([(NaN, 0), (1, 1)]), duration: (pick: [])),
            Tween(field: "x", spring: (stiffness: -1), keyframes: [(to: (1, 2, 3), duration: "99999s")], speed: 1e-30),
            Timeline("t"), Sequence(plays: 4000000000, steps: [Timeline("t"), Timeline("t")]),
        ])},
        entities: [(name: "odd", animator: (machine: "m"), emitters: ["e"])])"##;
    let mut user = User::opening(&folder, "odd.ron", text);
    user.clicks(&["odd", "Timeline t"]);
    for step in 1..=5 {
        user.find(&format!("Step {step}")).click_accesskit();
        user.settle();
    }
    user.clicks(&["Machine m", "State a", "To a: p > NaN, , not , on finish, at 1s"]);
    assert_eq!(user.file().next_undo(), None);
}

#[test]
fn a_key_that_a_nested_timeline_would_hide_is_refused() {
    let folder = Folder::new();
    let mut user = User::sliding(&folder);
    user.clicks(&["box", "Add a step"]);
    user.choose("Another timeline", "hop");
    user.click("Key");
    user.scrub_to(0.1);
    let before = user.document().clone();
    user.press(Modifiers::NONE, Key::ArrowUp);
    assert!(user.sees("a group changes y at this moment") && *user.document() == before);
}

#[test]
fn the_ruler_zooms_about_the_pointer() {
    let folder = Folder::new();
    let mut user = User::sliding(&folder);
    let before = user.find("Step 1").rect();
    user.0.hover_at(before.right_center());
    user.0.event(Event::Zoom(1.5));
    user.settle();
    let after = user.center("End of step 1").x;
    assert!(
        (after - before.right()).abs() < 2.0
            && user.find("Step 2").rect().left() < before.center().x - 50.0
    );
}
