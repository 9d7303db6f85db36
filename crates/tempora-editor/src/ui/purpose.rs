//! What a picture, a clip or a machine is being chosen for, and the edits that follow.

use glam::Vec2;
use tempora::Name;

use crate::model::{Edit, EntityPart, FrameEdit, MachineEdit, Source};

#[derive(Clone)]
pub(crate) enum Purpose {
    Frames { clip: Name, at: usize },
    NewEntity(Vec2),
    Sprite(usize),
    Animator(usize),
    Font(usize),
    Layer(usize),
    NewEmitter(usize),
    Emitter(Name),
    State { machine: Name, place: Vec2 },
}

impl Purpose {
    pub(super) fn title(&self) -> &'static str {
        match self {
            Self::Frames { .. } => "Add frames",
            Self::NewEntity(_) => "Choose what the entity shows",
            Self::Sprite(_) | Self::Layer(_) => "Choose a picture",
            Self::Font(_) => "Choose a font",
            Self::Animator(_) => "Choose a clip or a machine",
            Self::NewEmitter(_) | Self::Emitter(..) => "Choose what the particles show",
            Self::State { .. } => "Choose what the state plays",
        }
    }

    pub(super) fn takes_pictures(&self) -> bool {
        !matches!(self, Self::Animator(_) | Self::Font(_) | Self::State { .. })
    }

    pub(crate) fn takes(&self, source: &Source) -> bool {
        match (self, source) {
            (_, Source::Picture(_)) => self.takes_pictures(),
            (Self::NewEntity(_), _) => true,
            (Self::Font(_), source) => matches!(source, Source::Font(_)),
            (Self::Animator(_), Source::Machine { .. }) => true,
            (Self::Frames { .. }, source) => matches!(source, Source::SheetClip { .. }),
            (Self::Sprite(_) | Self::Layer(_), _) => false,
            (_, source) => source.is_clip(),
        }
    }

    /// The edits that put sources which it [takes](Self::takes) to this use.
    pub(crate) fn edits(&self, sources: Vec<Source>) -> Vec<Edit> {
        let assign = |entity: &usize, part, source| Edit::Assign { entity: *entity, part, source };
        let (mut edits, mut pictures) = (Vec::new(), Vec::new());
        for source in sources {
            match (self, source) {
                (Self::Frames { .. }, Source::Picture(picture)) => pictures.push(picture),
                (Self::Frames { clip, at }, Source::SheetClip { file, name }) => {
                    edits.push(Edit::Frames {
                        clip: clip.clone(),
                        edit: FrameEdit::AddClip { at: *at, file, name },
                    });
                }
                (Self::Frames { .. }, _) => {}
                (&Self::NewEntity(position), source) => {
                    edits.push(Edit::AddEntity { source: Some(source), position });
                }
                (Self::Sprite(entity) | Self::Animator(entity) | Self::Font(entity), source) => {
                    edits.push(assign(entity, EntityPart::Sprite, source));
                }
                (Self::Layer(entity), source) => {
                    edits.push(assign(entity, EntityPart::Layer, source));
                }
                (Self::Emitter(name), source) => {
                    edits.push(Edit::SetParticles { emitter: name.clone(), source });
                }
                (Self::State { machine, place }, source) => {
                    let edit = MachineEdit::ImportState { source, place: *place };
                    edits.push(Edit::Machine { machine: machine.clone(), edit });
                }
                (&Self::NewEmitter(entity), source) => {
                    edits.push(Edit::AddEmitter { entity, source });
                }
            }
        }
        if let Self::Frames { clip, at } = self
            && !pictures.is_empty()
        {
            edits.push(Edit::Frames {
                clip: clip.clone(),
                edit: FrameEdit::Add { at: *at, pictures },
            });
        }
        edits
    }
}
