//! The walk through an XML file, for the formats that are written in it.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::error::{LoadError, Result};
use crate::{Place, limits};

pub(super) enum Node<'a> {
    /// The root's depth is 0.
    Element {
        start: &'a BytesStart<'a>,
        depth: usize,
    },
    Comment(&'a str),
}

/// Gives `visit` each node in order. An error gets the place of its node.
pub(super) fn walk(text: &str, mut visit: impl FnMut(Node<'_>) -> Result<()>) -> Result<()> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut depth = 0;
    loop {
        let offset = reader.buffer_position() as usize;
        let here = |error: LoadError| error.at(Place::in_text(text, offset));
        match reader.read_event().map_err(|error| here(LoadError::malformed(error)))? {
            Event::Start(_) if depth == limits::NESTING => {
                return Err(here(LoadError::over_limit("the depth of nesting", limits::NESTING)));
            }
            Event::Start(start) => {
                visit(Node::Element { start: &start, depth }).map_err(here)?;
                depth += 1;
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof if depth > 0 => {
                return Err(here(LoadError::malformed("the XML is cut short")));
            }
            Event::Eof => return Ok(()),
            Event::Comment(comment) => visit(Node::Comment(&String::from_utf8_lossy(&comment)))?,
            _ => {}
        }
    }
}

/// Whether the first element is called `name`, in either case.
pub(super) fn has_root(text: &str, name: &str) -> bool {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(root) | Event::Empty(root)) => {
                return root.local_name().as_ref().eq_ignore_ascii_case(name.as_bytes());
            }
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}
