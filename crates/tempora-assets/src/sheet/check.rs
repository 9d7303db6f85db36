//! Checks that frames and pages agree. A sheet's fields are public, so this is done on use too.

use super::{ImportedFrame, ImportedSheet};
use crate::Place;
use crate::error::{LoadError, LoadErrorKind, Result};

impl ImportedSheet {
    /// Checks that every page has its image, and that every frame lies on its page.
    pub(crate) fn check_pages(&self) -> Result<()> {
        let at = |error: LoadError, place| error.at(place).in_file(&self.file);
        if let Some((index, page)) =
            self.pages.iter().enumerate().find(|(_, page)| page.image.is_none())
        {
            let error =
                LoadError::new(LoadErrorKind::NotFound, "its image was not found, or is not a PNG");
            return Err(at(error, Place::entry("page", index, &page.name)));
        }
        self.frames.iter().enumerate().try_for_each(|(index, frame)| {
            self.check_rect(frame)
                .map_err(|error| at(error, Place::entry("frame", index, &frame.name)))
        })
    }

    /// Checks that a frame lies on its page, as far as the page's size is known.
    pub(crate) fn check_rect(&self, frame: &ImportedFrame) -> Result<()> {
        let no_page = || LoadError::malformed(format_args!("there is no page {}", frame.page));
        match &self.pages.get(frame.page).ok_or_else(no_page)?.image {
            Some(image) if !frame.rect.is_empty() && !frame.rect.fits_in(image.size()) => {
                let (rect, width, height) = (frame.rect, image.width(), image.height());
                Err(LoadError::malformed(format_args!(
                    "{rect} is outside the image, which is {width} × {height}"
                )))
            }
            _ => Ok(()),
        }
    }
}
