//! The editing model, with no user interface.

mod clips;
mod esanim;
mod library;
mod playing;
mod saving;
mod scenes;
mod undo;

use tempora::assets::document::ClipDoc;
use tempora_editor::model::{Draft, Edit, FrameEdit, Hazard, SaveError};

use crate::folder::{BLUE, GREEN, RED};

fn clip(draft: &Draft) -> ClipDoc {
    let mut clip = draft.document().clips.0[0].1.clone();
    clip.frames = draft.art().frames_of(&clip);
    clip
}

fn edit_frames(draft: &mut Draft, edit: FrameEdit) {
    let clip = draft.document().clips.0[0].0.clone();
    draft.apply(Edit::Frames { clip, edit }).unwrap();
}

fn change_clip(draft: &mut Draft, change: impl FnOnce(&mut ClipDoc)) {
    let mut to = clip(draft);
    change(&mut to);
    draft.apply(Edit::SetClip { clip: draft.document().clips.0[0].0.clone(), to }).unwrap();
}

/// A letter for the colour of each frame of the first clip.
pub(crate) fn colors(draft: &Draft) -> String {
    let letter = |name: &str| {
        let (sheet, index) = draft.art().frame(name).unwrap();
        match sheet.frame_image(index).unwrap().pixel(0, 0).unwrap() {
            RED => 'r',
            GREEN => 'g',
            BLUE => 'b',
            other => panic!("{name} is {other:?}"),
        }
    };
    clip(draft).frames.iter().map(|frame| letter(&frame.frame)).collect()
}

#[track_caller]
fn hazards(outcome: Result<(), SaveError>) -> Vec<Hazard> {
    match outcome {
        Err(SaveError::Hazards(hazards)) => hazards,
        other => panic!("there was no warning: {other:?}"),
    }
}
