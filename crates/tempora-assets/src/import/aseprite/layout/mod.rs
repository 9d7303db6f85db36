//! Works out which frame of which sprite each entry of a JSON export is.
//!
//! The exporter lists every tag of every sprite, in that sprite's own frame numbers, whatever it has
//! left out, split or joined. Only the frames' names tell what it did. `names` takes those apart,
//! and `runs` gathers the frames that count up together. A run is then either a tag (`by_tag`) or a
//! whole sprite (`by_sprite`). This file chooses between those readings and plain positions.

mod by_sprite;
mod by_tag;
mod names;
mod runs;

use std::collections::HashSet;

use tempora_core::Name;
use tempora_core::internal::ColdSort;

use self::by_sprite::Dealing;
use self::by_tag::Pairing;
use self::names::Vocabulary;
use self::runs::Run;
use super::tag::{NumberedFrame, Tag, between};
use crate::error::{LoadError, Result, quoted};
use crate::import::builder::too_many_clip_entries;
use crate::limits;

#[derive(Default)]
pub(super) struct Layout {
    pub(super) copies: Vec<SpriteCopy>,
    /// In order of tag. A tag has one for each layer that was split off, or none at all.
    pub(super) placements: Vec<Placement>,
    /// Warnings of what the names leave open.
    pub(super) doubts: Vec<String>,
    /// The placements and their frames so far, for the limit.
    entries: usize,
}

/// One copy of a sprite in the export: all of it, or one of its layers.
pub(super) struct SpriteCopy {
    pub(super) sprite: usize,
    pub(super) layer: Option<Name>,
    /// In order of number. Split tags that overlap repeat a number.
    pub(super) frames: Vec<NumberedFrame>,
}

/// The frames that the export holds of one tag, in one copy of its sprite.
pub(super) struct Placement {
    /// Its place in the list of tags.
    pub(super) tag: usize,
    pub(super) sprite: usize,
    /// Only if the sprite has several copies.
    pub(super) layer: Option<Name>,
    pub(super) frames: Vec<NumberedFrame>,
}

impl Layout {
    /// Whether every frame's index is its number in its sprite.
    pub(super) fn is_plain(&self) -> bool {
        let mut frames = self.copies.iter().flat_map(|copy| &copy.frames);
        frames.all(|frame| frame.number == frame.index as u64)
    }

    fn place(&mut self, placement: Placement) -> Result<()> {
        self.entries += placement.frames.len().max(1);
        if self.entries > limits::CLIP_ENTRIES {
            return Err(too_many_clip_entries());
        }
        self.placements.push(placement);
        Ok(())
    }

    fn with_doubt(mut self, doubt: String) -> Self {
        self.doubts.push(doubt);
        self
    }
}

/// Refuses to compare so many tags with so many runs that it would take long.
fn check_pairs(tags: usize, runs: usize) -> Result<()> {
    const MOST_PAIRS: usize = 4 * limits::CLIP_ENTRIES;
    if tags.saturating_mul(runs) > MOST_PAIRS {
        return Err(LoadError::over_limit("the number of tags times sprites", MOST_PAIRS));
    }
    Ok(())
}

/// What an export says that bears on its layout.
pub(super) struct Export<'a> {
    /// The frames' names. A frame's index is its place here.
    pub(super) names: &'a [&'a str],
    pub(super) tags: &'a [Tag],
    pub(super) layers: &'a [Name],
    /// Whether the tags were moved up over frames that were left out, as some versions do.
    pub(super) has_shifted_tags: bool,
}

impl<'a> Export<'a> {
    pub(super) fn layout(&self) -> Result<Layout> {
        let mut layout = self.likeliest_layout()?;
        layout.placements.cold_sort_by_key(|placement| placement.tag);
        Ok(layout)
    }

    fn likeliest_layout(&self) -> Result<Layout> {
        let sprites = runs::gather(self.names, &self.layer_vocabulary());
        let is_default = self.is_default();
        if sprites.is_empty() || self.tags.is_empty() && !is_default && !has_layers(&sprites) {
            return self.by_position();
        }

        // In a default name, only what follows a `#` is a tag, even if a title is a tag's name too.
        let pairing = self.pairing()?;
        let is_marked = pairing.as_ref().is_some_and(|pairing| pairing.is_marked);
        let dealing = (is_default && !is_marked).then(|| self.by_sprite(&sprites)).transpose()?;
        let dealing = match dealing {
            Some(dealing) if self.explains_all(&dealing) => return Ok(dealing.layout),
            other => other,
        };
        if self.positions_agree(&sprites, pairing.as_ref()) {
            return self.by_position();
        }
        if let Some(pairing) = pairing {
            return pairing.layout();
        }
        let dealing = dealing.map_or_else(|| self.by_sprite(&sprites), Ok)?;
        if self.explains_all(&dealing) || sprites.len() == 1 {
            return Ok(dealing.layout);
        }
        if let Some(layout) = self.by_order(&sprites)? {
            return Ok(layout);
        }

        let reaches_end = self.tags.iter().any(|tag| tag.to as usize + 1 == self.names.len());
        let is_mostly_lost = 2 * self.short_placements(&dealing.layout) > self.tags.len();
        if !is_default && self.tags_fit_one_sprite() && (reaches_end || is_mostly_lost) {
            let doubt =
                "the frames' names do not agree with the tags, which were placed by position";
            return Ok(self.by_position()?.with_doubt(doubt.into()));
        }
        if !dealing.is_ordered {
            let doubt = "the tags are of more sprites than the frames' names show";
            return Ok(dealing.layout.with_doubt(doubt.into()));
        }
        Ok(dealing.layout)
    }

    fn is_default(&self) -> bool {
        self.names.iter().all(|name| names::is_default(name))
    }

    fn layer_vocabulary(&self) -> Vocabulary {
        // A default name has its layer in parentheses, and one layer cannot be split.
        let may_be_named = !self.is_default() && self.layers.iter().any(|it| *it != self.layers[0]);
        Vocabulary::default().with_layers(if may_be_named { self.layers } else { &[] })
    }

    /// The runs that are named after tags, if that is how the frames are named.
    fn pairing(&self) -> Result<Option<Pairing<'a>>> {
        let pair = |vocabulary: Vocabulary| {
            let vocabulary = vocabulary.with_tags(self.tags);
            Pairing::new(self.tags, runs::gather(self.names, &vocabulary), &vocabulary)
        };
        let mut pairing = pair(self.layer_vocabulary())?;
        if !pairing.is_complete() {
            // What looks like a layer may be a part of a title.
            pairing =
                Some(pair(Vocabulary::default())?).filter(Pairing::is_complete).unwrap_or(pairing);
        }
        Ok(Some(pairing).filter(Pairing::is_convincing))
    }

    fn by_sprite(&self, sprites: &[Run<'_>]) -> Result<Dealing> {
        let dealing = self.by_likeliest_numbers(sprites)?;
        if !dealing.is_ordered && has_layers(sprites) {
            // `fox (old)` and `fox (new)` each have their own tags, so they are not layers.
            let apart =
                self.by_likeliest_numbers(&runs::gather(self.names, &Vocabulary::default()))?;
            if apart.is_ordered {
                return Ok(apart);
            }
        }
        Ok(dealing)
    }

    /// Deals the tags out, with the sprites' frames counted from 0 unless the names suggest otherwise.
    fn by_likeliest_numbers(&self, sprites: &[Run<'_>]) -> Result<Dealing> {
        let all: Vec<_> = (0..self.tags.len()).collect();
        let deal = |renumber: &dyn Fn(&Run<'_>, u64) -> u64| {
            let renumbered =
                sprites.iter().map(|run| run.renumbered(|number| renumber(run, number)));
            by_sprite::deal(self.tags, &all, &renumbered.collect::<Vec<_>>())
        };
        if self.has_shifted_tags {
            // Cels and slices still count the frames that were left out.
            let mut dealing = deal(&|run, number| run.rank(number))?;
            dealing.layout.copies = by_sprite::deal(self.tags, &[], sprites)?.layout.copies;
            return Ok(dealing);
        }

        let from_zero = by_sprite::deal(self.tags, &all, sprites)?;
        let counted = sprites.iter().filter(|run| run.numbers.len() > 1);
        let lowest = counted.map(Run::first).min().filter(|_| !self.tags.is_empty());
        let Some(lowest @ 1..) = lowest else { return Ok(from_zero) };

        // Either the format counts from above 0, or every sprite lost its first frames.
        let from = |base: u64| deal(&|_, number| number.saturating_sub(base)).map(|it| (base, it));
        let lost = |dealing: &Dealing| self.lost_frames(&dealing.layout);
        let (base, mut from_base) =
            std::cmp::min_by_key(from(1)?, from(lowest)?, |(_, it)| lost(it));
        let (lost_from_zero, lost_from_base) = (lost(&from_zero), lost(&from_base));
        let is_exact = lost_from_base == 0 && from_base.is_spanned;
        let usually_counts_from_zero =
            self.is_default() || self.names.iter().all(|name| names::is_bare(name));
        let is_better = lost_from_base < lost_from_zero || lost_from_base == 0;
        let doubt = |taken: u64, other: u64| {
            format!(
                "the frames' numbers were taken to count from {taken}, but may count from {other}"
            )
        };
        if is_exact && !usually_counts_from_zero {
            Ok(from_base)
        } else if is_exact || is_better && !usually_counts_from_zero {
            from_base.layout.doubts.push(doubt(base, 0));
            Ok(from_base)
        } else if is_better || !usually_counts_from_zero {
            Ok(Dealing { layout: from_zero.layout.with_doubt(doubt(0, base)), ..from_zero })
        } else {
            Ok(from_zero)
        }
    }

    /// Split tags whose names leave the tag out: the numbers start again for each.
    fn by_order(&self, runs: &[Run<'_>]) -> Result<Option<Layout>> {
        let fits = |(run, tag): (&Run<'_>, &Tag)| run.last() < tag.length();
        if runs.len() != self.tags.len()
            || !has_restarts(runs)
            || !runs.iter().zip(self.tags).all(fits)
        {
            return Ok(None);
        }
        let (mut layout, mut sprite) = (Layout::default(), 0);
        for (index, (run, tag)) in runs.iter().zip(self.tags).enumerate() {
            let before = index.checked_sub(1).map(|before| (&runs[before], &self.tags[before]));
            sprite += usize::from(before.is_some_and(|(other, before)| {
                other.label.title != run.label.title || tag.cannot_follow(before)
            }));
            let has_layers = run.layers.len() > 1;
            for (layer, frames) in run.renumbered(|number| u64::from(tag.from) + number).layers {
                let shown = layer.clone().filter(|_| has_layers);
                layout.place(Placement {
                    tag: index,
                    sprite,
                    layer: shown,
                    frames: frames.clone(),
                })?;
                layout.copies.push(SpriteCopy { sprite, layer, frames });
            }
        }
        let again = quoted(runs[1].name);
        let doubt = format!("the numbers start again at {again}, which was taken for the next tag");
        Ok(Some(layout.with_doubt(doubt)))
    }

    /// The export as one whole sprite, in order.
    fn by_position(&self) -> Result<Layout> {
        let frames = NumberedFrame::in_order(self.names.len());
        let mut layout = Layout::default();
        for (index, tag) in self.tags.iter().enumerate() {
            let frames = between(&frames, tag.from, tag.to).to_vec();
            layout.place(Placement { tag: index, sprite: 0, layer: None, frames })?;
        }
        layout.copies.push(SpriteCopy { sprite: 0, layer: None, frames });
        Ok(layout)
    }

    /// Whether the names bear out that the export is one whole sprite, or say nothing either way.
    fn positions_agree(&self, runs: &[Run<'_>], pairing: Option<&Pairing<'_>>) -> bool {
        let are_in_range = self.tags.iter().all(|tag| (tag.to as usize) < self.names.len());
        if !are_in_range || has_layers(runs) || pairing.is_some_and(|it| !it.is_in_place()) {
            return false;
        }
        if self.is_default() && pairing.is_none() && !has_restarts(runs) {
            return false;
        }
        let frames = |run: &'_ Run<'_>| run.layers[0].1.clone();
        if runs.len() == self.names.len() && runs.iter().all(|run| !run.is_numbered) {
            return true;
        }
        if !self.tags_fit_one_sprite() {
            return false;
        }
        if runs.iter().flat_map(frames).all(|frame| frame.number == frame.index as u64) {
            return true;
        }

        // Each tag covers one run exactly. Where names have tags in them, the run must be its own.
        let is_candidate = |run: &&Run<'_>| {
            let is_unbroken = run.layers[0].1.is_sorted_by(|a, b| a.index + 1 == b.index);
            is_unbroken && (pairing.is_none() || !run.label.is_untagged)
        };
        let span = |run: &Run<'_>| (run.layers[0].1[0].index as u64, run.numbers.len() as u64);
        let mut spans: HashSet<_> = runs.iter().filter(is_candidate).map(span).collect();
        runs.len() > 1
            && pairing.is_none_or(|pairing| !pairing.is_marked || pairing.is_complete())
            && self.tags.iter().all(|tag| spans.remove(&(tag.from.into(), tag.length())))
    }

    fn tags_fit_one_sprite(&self) -> bool {
        self.tags.iter().all(|tag| (tag.to as usize) < self.names.len())
            && !self.tags.windows(2).any(|pair| pair[1].cannot_follow(&pair[0]))
    }

    fn explains_all(&self, dealing: &Dealing) -> bool {
        dealing.is_ordered && self.lost_frames(&dealing.layout) == 0
    }

    /// For each placement, how many of its tag's frames it lacks.
    fn losses(&self, layout: &Layout) -> impl Iterator<Item = u64> {
        layout.placements.iter().map(|it| self.tags[it.tag].length() - it.frames.len() as u64)
    }

    fn lost_frames(&self, layout: &Layout) -> u64 {
        self.losses(layout).sum()
    }

    fn short_placements(&self, layout: &Layout) -> usize {
        self.losses(layout).filter(|&lost| lost > 0).count()
    }
}

fn has_layers(runs: &[Run<'_>]) -> bool {
    runs.iter().any(|run| run.layers.len() > 1)
}

/// Whether the numbers start again under one title.
fn has_restarts(runs: &[Run<'_>]) -> bool {
    runs.windows(2).any(|pair| pair[0].label.title == pair[1].label.title)
}
