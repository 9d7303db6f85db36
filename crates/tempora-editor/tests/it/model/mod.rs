//! The editing model, with no user interface.

mod clips;
mod comments;
mod esanim;
mod library;
mod playing;
mod saving;
mod scenes;
mod timelines;
mod undo;

use tempora::assets::document::ClipDoc;
use tempora_editor::model::{Edit, FrameEdit, Hazard, OpenFile, SaveError};

use crate::folder::{BLUE, GREEN, RED};

fn clip(open_file: &OpenFile) -> ClipDoc {
    let mut clip = open_file.document().clips.0[0].1.clone();
    clip.frames = open_file.scope().frames_of(&clip);
    clip
}

fn edit_frames(open_file: &mut OpenFile, edit: FrameEdit) {
    let clip = open_file.document().clips.0[0].0.clone();
    open_file.apply(Edit::Frames { clip, edit }).unwrap();
}

fn change_clip(open_file: &mut OpenFile, change: impl FnOnce(&mut ClipDoc)) {
    let mut to = clip(open_file);
    change(&mut to);
    open_file.apply(Edit::SetClip { clip: open_file.document().clips.0[0].0.clone(), to }).unwrap();
}

/// A letter for the colour of each frame of the first clip.
pub(crate) fn colors(open_file: &OpenFile) -> String {
    let letter = |name: &str| {
        let (sheet, index) = open_file.scope().frame(name).unwrap();
        match sheet.frame_image(index).unwrap().pixel(0, 0).unwrap() {
            RED => 'r',
            GREEN => 'g',
            BLUE => 'b',
            other => panic!("{name} is {other:?}"),
        }
    };
    clip(open_file).frames.iter().map(|frame| letter(&frame.frame)).collect()
}

#[track_caller]
fn hazards(outcome: Result<(), SaveError>) -> Vec<Hazard> {
    match outcome {
        Err(SaveError::Hazards(hazards)) => hazards,
        other => panic!("there was no warning: {other:?}"),
    }
}
