use egui::accesskit::Toggled;
use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use tempora::assets::document::{MachineDoc, Step};
use tempora::ms;

use super::User;
use crate::folder::{BLINK, Folder, SHOW};

impl User {
    fn machine_doc(&self, name: &str) -> &MachineDoc {
        self.document().machines.get(name).unwrap()
    }

    fn is_in(&self, state: &str) -> bool {
        self.find(&format!("State {state}")).accesskit_node().toggled() == Some(Toggled::True)
    }

    fn connect(&mut self, from: &str, to: &str) {
        self.drag(self.center(&format!("Connect {from}")), self.center(&format!("State {to}")));
    }
}

#[test]
fn a_machine_is_made_from_clips_and_arrows_while_it_plays() {
    let folder = Folder::new();
    folder.write("blink.ron", BLINK);
    let mut user = User::opening(&folder, "show.ron", SHOW);
    user.clicks(&["Timeline slide", "Step 2"]);
    user.press(Modifiers::NONE, Key::Delete);
    user.clicks(&["box", "New machine", "Add a state", "run", "Add a parameter", "Number"]);
    user.fill("Parameter 1", "pace");
    user.drag(user.center("blink.ron"), user.point("Graph", 0.5) - vec2(0.0, 60.0));

    user.connect("rest", "run");
    user.clicks(&["Add a condition", "On pace", "Condition 1", ">=", "Taken", "At any moment"]);
    user.fill("Condition 1 value", "3");
    user.fill("Fade", "120");
    user.connect("run", "blink");
    user.clicks(&["Taken", "At a time in the clip"]);
    user.fill("Exit time", "9000");
    assert!(user.sees("rest to run: pace >= 3") && user.sees("run to blink: at 9s"));
    assert_eq!(user.machine_doc("box").states.get("rest").unwrap().transitions[0].fade, ms(120));

    user.double_click("State rest");
    assert!(user.is_in("rest"));
    user.fill("pace", "3");
    assert!(user.is_in("run"));
    // An edit leaves it running in its state.
    user.clicks(&["Add a parameter", "Trigger"]);
    assert!(user.is_in("run") && user.fault().is_none());
}

#[test]
fn the_layout_is_kept_in_the_file() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "show.ron", SHOW);
    let before = user.document().clone();
    let places = |user: &User| ["State rest", "State run", "State hit"].map(|it| user.center(it));
    let [rest, run, _] = places(&user);
    user.drag(user.center("State hit"), rest.lerp(run, 0.5) + vec2(0.0, 40.0));
    user.undoes_in_one_step_to(&before);
    assert_eq!(places(&user)[..2], [rest, run]);

    user.clicks(&["Fit the graph", "Save"]);
    let mut later = User::of(&folder);
    later.click("show.ron");
    assert_eq!(places(&later), places(&user));
}

#[test]
fn a_renamed_state_or_parameter_is_renamed_wherever_it_is_used() {
    let folder = Folder::new();
    let steering = SHOW.replace("Play(at", r#"Enter(target: "hero", state: "run"), SetParam(target: "hero", param: "speed", value: 2), Play(at"#);
    let mut user = User::opening(&folder, "show.ron", &steering);
    user.click("State run");
    user.fill("Name", "dash");
    user.fill("Parameter 1", "pace");
    assert!(user.sees("rest to dash: pace > 1"));
    assert!(
        matches!(&user.steps("slide")[1..3], [Step::Enter(enter), Step::SetParam(set)] if enter.state == "dash" && set.param == "pace")
    );
    assert_eq!(user.fault(), None);

    user.click("Remove the parameter pace");
    assert!(
        user.sees("The machine mood reads it in 1 place.") && user.sees("slide would lose 1 step")
    );
    user.clicks(&["Remove anyway", "Remove the state", "Remove anyway"]);
    assert_eq!(
        (user.machine_doc("mood").states.0.len(), user.steps("slide").len(), user.fault()),
        (2, 3, None)
    );
}

#[test]
fn a_state_chooses_among_clips_and_transitions_are_reordered_and_removed() {
    let folder = Folder::new();
    let mut user = User::opening(&folder, "show.ron", SHOW);
    user.clicks(&["State rest", "Chosen by"]);
    user.0.get_by_role_and_label(egui::Role::Button, "speed").click();
    user.settle();
    user.clicks(&["Add a choice", "Clip", "hit"]);
    user.connect("rest", "hit");
    user.click("Try it earlier");
    let rest = user.machine_doc("mood").states.get("rest").unwrap();
    assert_eq!(rest.clips, [(0.0.into(), "rest".into()), (1.0.into(), "hit".into())]);
    assert_eq!(rest.transitions[0].to, "hit");
    user.press(Modifiers::NONE, Key::Delete);
    assert!(!user.sees("rest to hit") && user.sees("rest to run") && user.fault().is_none());
}

#[test]
fn a_machine_that_no_entity_runs_plays_all_the_same() {
    let folder = Folder::new();
    let text = format!("{}\n)", &SHOW[..SHOW.find("timelines:").unwrap()]);
    let mut user = User::opening(&folder, "mood.ron", &text);
    user.clicks(&["Editing", "The scene", "Fire strike"]);
    assert!(user.is_in("hit") && !user.file().is_unsaved());
}
