//! Gives each tag the run that is named after it, and works out the rest from those.

use std::collections::{BTreeSet, HashMap, HashSet};

use tempora_core::Name;
use tempora_core::internal::ColdSort;

use super::names::Vocabulary;
use super::runs::Run;
use super::{Layout, NumberedFrame, Placement, SpriteCopy, between, by_sprite, check_pairs};
use crate::error::{Result, quoted};
use crate::import::aseprite::tag::Tag;

/// What the number in a frame's name counts.
#[derive(Clone, Copy)]
enum Counting {
    /// The frames of its tag, from this number: `{tagframe}`, or `{frame}` when tags are split.
    InTag(u64),
    /// The frames of its sprite, from this number.
    InSprite(u64),
}

impl Counting {
    /// The commonest first.
    const ALL: [Self; 4] = [Self::InTag(0), Self::InSprite(0), Self::InTag(1), Self::InSprite(1)];

    /// The number that the tag's first frame has.
    fn start(self, tag: &Tag) -> u64 {
        match self {
            Self::InTag(base) => base,
            Self::InSprite(base) => base + u64::from(tag.from),
        }
    }

    fn fits(self, run: &Run<'_>, tag: &Tag) -> bool {
        self.start(tag) <= run.first() && run.last() < self.start(tag) + tag.length()
    }
}

fn fills(run: &Run<'_>, tag: &Tag) -> bool {
    run.numbers.len() as u64 == tag.length()
}

fn fits(run: &Run<'_>, tag: &Tag) -> bool {
    fills(run, tag) || Counting::ALL.iter().any(|counting| counting.fits(run, tag))
}

/// Which runs are named after which tags.
pub(super) struct Pairing<'a> {
    tags: &'a [Tag],
    runs: Vec<Run<'a>>,
    /// For each tag, a place in `runs`.
    run_of: Vec<Option<usize>>,
    /// The runs that are named after no tag, though their names have no gap for one.
    strangers: Vec<usize>,
    doubts: Vec<String>,
    /// Whether the names have Aseprite's `#` before their tags.
    pub(super) is_marked: bool,
}

impl<'a> Pairing<'a> {
    pub(super) fn new(tags: &'a [Tag], runs: Vec<Run<'a>>, names: &Vocabulary) -> Result<Self> {
        let is_marked = runs.iter().any(|run| run.label.is_marked);
        let name_in = |run: &Run<'_>| run.label.tag.filter(|_| run.label.is_marked == is_marked);
        let mut named = vec![Vec::new(); names.namesakes.len()];
        for (index, run) in runs.iter().enumerate() {
            if let Some(name) = name_in(run) {
                named[name].push(index);
            }
        }

        // Sprites and their tags are listed in the same order, so a full set pairs off.
        let (mut run_of, mut tag_of) = (vec![None; tags.len()], vec![None; runs.len()]);
        let mut compared = 0_usize;
        for (namesakes, named) in names.namesakes.iter().zip(&named) {
            let pairs = namesakes.tags.iter().copied().zip(named.iter().copied());
            if namesakes.tags.len() == named.len()
                && pairs.clone().all(|(tag, run)| fits(&runs[run], &tags[tag]))
            {
                for (tag, run) in pairs {
                    run_of[tag] = Some(run);
                    tag_of[run] = Some(tag);
                }
            } else {
                compared =
                    compared.saturating_add(namesakes.tags.len().saturating_mul(named.len()));
            }
        }
        check_pairs(compared, 1)?;

        // Any other run takes a free tag, if possible one between those of the runs around it.
        let mut next_paired = vec![usize::MAX; runs.len() + 1];
        for run in (0..runs.len()).rev() {
            next_paired[run] = tag_of[run].unwrap_or(next_paired[run + 1]);
        }
        let (mut strangers, mut doubts, mut after) = (Vec::new(), Vec::new(), 0);
        for (index, run) in runs.iter().enumerate() {
            if let Some(tag) = tag_of[index] {
                after = tag + 1;
                continue;
            }
            let namesakes = name_in(run).map_or(&[][..], |name| &names.namesakes[name].tags);
            let fitting = namesakes.iter().copied().filter(|&tag| fits(run, &tags[tag]));
            let flaws = |&tag: &usize| {
                (!(after..next_paired[index]).contains(&tag), !fills(run, &tags[tag]))
            };
            let free = fitting.clone().filter(|&tag| run_of[tag].is_none());
            match (free.clone().min_by_key(flaws), fitting.clone().next()) {
                (Some(tag), _) => {
                    if free.filter(|other| flaws(other) == flaws(&tag)).count() > 1 {
                        let (frame, name) = (quoted(run.name), quoted(&tags[tag].name));
                        doubts.push(format!(
                            "{frame} could be of several tags named {name}, and was given to the first"
                        ));
                    }
                    run_of[tag] = Some(index);
                    after = tag + 1;
                }
                (None, Some(taken)) => doubts.push(format!(
                    "{} is named after the tag {}, which already has its frames; if it is another \
                     layer, export the list of layers too",
                    quoted(run.name),
                    quoted(&tags[taken].name)
                )),
                (None, None) if run.label.is_untagged => {}
                (None, None) => strangers.push(index),
            }
        }
        Ok(Self { tags, runs, run_of, strangers, doubts, is_marked })
    }

    /// Whether the format of the names has tags in it. Else a title just happens to hold one's name.
    pub(super) fn is_convincing(&self) -> bool {
        let paired = self.pairs().count();
        paired > 0 && (self.is_marked || self.strangers.is_empty() || 2 * paired > self.tags.len())
    }

    /// Whether every tag has a run, beyond doubt.
    pub(super) fn is_complete(&self) -> bool {
        self.doubts.is_empty() && self.run_of.iter().all(Option::is_some)
    }

    /// Whether each run that has a tag lies where the tag would in a whole sprite.
    pub(super) fn is_in_place(&self) -> bool {
        let mut runs = self.renumbered().into_iter().flatten();
        let lies_in_place = |frame: &NumberedFrame| frame.number == frame.index as u64;
        runs.all(|run| run.layers.iter().flat_map(|(_, frames)| frames).all(lies_in_place))
    }

    pub(super) fn layout(&self) -> Result<Layout> {
        let own = self.renumbered();
        let mut layout = Layout { doubts: self.doubts.clone(), ..Layout::default() };
        let sprites = self.sprites(&own, &mut layout.doubts);
        let mut unplaced = Vec::new();
        let mut end = 0;
        for (sprite, tags) in sprites.chunk_by(|a, b| a == b).enumerate() {
            let start = end;
            end += tags.len();
            let tags = start..end;
            let has_runs = own[tags.clone()].iter().any(Option::is_some);
            let lacking = self.place_sprite(&mut layout, sprite, tags, &own)?;
            // With a `#`, a tag that has frames has its name in them. One that seems to overlap a
            // neighbour may instead be of a sprite that was exported whole.
            let overlaps = |pair: &[Tag]| pair[1].from <= pair[0].to;
            let may_be_elsewhere = |&tag: &usize| {
                let around = &self.tags[tag.saturating_sub(1).max(start)..end.min(tag + 2)];
                !has_runs || !self.is_marked || around.windows(2).any(overlaps)
            };
            unplaced
                .extend(lacking.into_iter().filter(may_be_elsewhere).map(|tag| (tag, has_runs)));
        }
        self.deal_to_strangers(&mut layout, &unplaced, sprites.len())?;
        Ok(layout)
    }

    fn pairs(&self) -> impl Iterator<Item = (&Run<'a>, &Tag)> {
        self.run_of.iter().zip(self.tags).filter_map(|(run, tag)| Some((&self.runs[(*run)?], tag)))
    }

    /// Each tag's run, with the numbers that its frames have in the sprite.
    fn renumbered(&self) -> Vec<Option<Run<'a>>> {
        // One format made all the names. A run that lost frames may fit others too.
        let mut countings = Counting::ALL;
        countings
            .sort_by_cached_key(|it| self.pairs().filter(|(run, tag)| !it.fits(run, tag)).count());
        let renumber = |(run, tag): (&Option<usize>, &Tag)| {
            let (run, from) = (&self.runs[(*run)?], u64::from(tag.from));
            Some(match countings.iter().find(|counting| counting.fits(run, tag)) {
                Some(counting) => run.renumbered(|number| from + number - counting.start(tag)),
                None => run.renumbered(|number| from + run.rank(number)),
            })
        };
        self.run_of.iter().zip(self.tags).map(renumber).collect()
    }

    /// For each tag, a number that it shares with the other tags of its sprite.
    fn sprites(&self, own: &[Option<Run<'_>>], doubts: &mut Vec<String>) -> Vec<usize> {
        let (mut sprites, mut sprite) = (Vec::new(), 0);
        // In this sprite: the last tag that has a run, and the frames of all that have.
        let (mut last, mut taken) = (None::<(usize, &Run<'_>)>, BTreeSet::new());
        for (index, tag) in self.tags.iter().enumerate() {
            if index > 0 && tag.cannot_follow(&self.tags[index - 1]) {
                sprite += 1;
                last = None;
                taken.clear();
            }
            sprites.push(sprite);
            let Some(run) = &own[index] else { continue };
            if let Some((before, other)) = last {
                // With no titles, a frame that comes twice is all that shows another sprite.
                let repeats = run.label.title.is_empty()
                    && run.numbers.iter().any(|number| taken.contains(number));
                if repeats && tag.repeat > 1 && tag.is_inside(&self.tags[before]) {
                    doubts.push(format!(
                        "the tag {} was taken to be of another sprite than {}, and does not repeat \
                         inside it",
                        quoted(&tag.name),
                        quoted(&self.tags[before].name)
                    ));
                }
                if repeats || run.label.title != other.label.title {
                    sprite += 1;
                    // Tags with no run of their own are outer ones, which come before the inner.
                    sprites[before + 1..].fill(sprite);
                    taken.clear();
                }
            }
            last = Some((index, run));
            taken.extend(run.numbers.iter().copied());
        }
        sprites
    }

    /// Adds one sprite's copies and tags to the layout, and returns the tags that got no frames.
    fn place_sprite(
        &self,
        layout: &mut Layout,
        sprite: usize,
        tags: std::ops::Range<usize>,
        own: &[Option<Run<'_>>],
    ) -> Result<Vec<usize>> {
        let (mut copies, mut places) = (Vec::new(), HashMap::new());
        let mut tag_of = HashMap::new();
        let named = tags.clone().filter_map(|tag| Some((Some(tag), own[tag].as_ref()?)));
        let paired = named.clone().count();
        // Frames in no tag are numbered in the sprite, but only an only sprite is surely theirs.
        let untagged = self.runs.iter().take(if tags.len() == own.len() { usize::MAX } else { 0 });
        let untagged = untagged.filter(|run| run.label.is_untagged).map(|run| (None, run));
        for (tag, run) in named.chain(untagged) {
            for (layer, frames) in &run.layers {
                let place = *places.entry(layer.clone()).or_insert_with(|| {
                    copies.push(SpriteCopy { sprite, layer: layer.clone(), frames: Vec::new() });
                    copies.len() - 1
                });
                copies[place].frames.extend_from_slice(frames);
                tag_of
                    .extend(tag.iter().flat_map(|&tag| frames.iter().map(move |f| (f.index, tag))));
            }
        }
        copies.iter_mut().for_each(|copy| copy.frames.cold_sort());
        check_pairs(tags.len(), copies.len())?;

        let (mut lacking, mut compared) = (Vec::new(), 0);
        for index in tags {
            let tag = &self.tags[index];
            // A frame is named after its shortest tag, so the longer ones must borrow it.
            let precedence = |frame: &NumberedFrame| {
                let holder = *tag_of.get(&frame.index)?;
                let may_lend = (self.tags[holder].length(), holder) <= (tag.length(), index);
                may_lend.then_some(holder != index)
            };
            let mut found: Vec<(Option<Name>, Vec<NumberedFrame>)> = Vec::new();
            for copy in &copies {
                let mut frames = between(&copy.frames, tag.from, tag.to).to_vec();
                compared += frames.len();
                check_pairs(compared, 1)?;
                frames.retain(|frame| precedence(frame).is_some());
                frames.cold_sort_by_key(|frame| (frame.number, precedence(frame)));
                frames.dedup_by_key(|frame| frame.number);
                // The export of one tag does not stand for a longer one around it.
                if own[index].is_none() && paired < 2 && (frames.len() as u64) < tag.length() {
                    frames.clear();
                }
                found.push((copy.layer.clone().filter(|_| copies.len() > 1), frames));
            }
            let mut frames = found.iter().flat_map(|(_, frames)| frames);
            if frames.clone().next().is_none() {
                lacking.push(index);
            } else if own[index].is_none() && frames.any(|frame| frame.number != frame.index as u64)
            {
                layout.doubts.push(format!(
                    "no frames are named after the tag {}, so it has those of the tags inside it",
                    quoted(&tag.name)
                ));
            }
            for (layer, frames) in found {
                layout.place(Placement { tag: index, sprite, layer, frames })?;
            }
        }
        layout.copies.append(&mut copies);
        Ok(lacking)
    }

    /// Reads the runs that no tag names as whole sprites, for the tags that have no frames yet.
    /// Each tag comes with whether others of its sprite did have their names in the frames.
    fn deal_to_strangers(
        &self,
        layout: &mut Layout,
        unplaced: &[(usize, bool)],
        first_sprite: usize,
    ) -> Result<()> {
        if self.strangers.is_empty() {
            return Ok(());
        }
        let chosen: Vec<_> = unplaced.iter().map(|&(tag, _)| tag).collect();
        let strangers: Vec<_> = self.strangers.iter().map(|&run| self.runs[run].clone()).collect();
        let mut dealt = by_sprite::deal(self.tags, &chosen, &strangers)?.layout;

        // A tag that is mostly not there is more likely of a sprite that was left out.
        let is_mostly_there =
            |it: &&Placement| 2 * it.frames.len() as u64 >= self.tags[it.tag].length();
        let has_frames = dealt.placements.iter().filter(is_mostly_there);
        let has_frames: HashSet<_> = has_frames.map(|placement| placement.tag).collect();
        for &(tag, _) in unplaced.iter().filter(|(tag, is_odd)| *is_odd && has_frames.contains(tag))
        {
            layout.doubts.push(format!(
                "no frames are named after the tag {}, so it has some that no tag names",
                quoted(&self.tags[tag].name)
            ));
        }
        layout.doubts.append(&mut dealt.doubts);
        layout.placements.retain(|placement| !has_frames.contains(&placement.tag));
        for placement in dealt.placements.into_iter().filter(|it| has_frames.contains(&it.tag)) {
            layout.place(Placement { sprite: first_sprite + placement.sprite, ..placement })?;
        }
        let moved = |copy: SpriteCopy| SpriteCopy { sprite: first_sprite + copy.sprite, ..copy };
        layout.copies.extend(dealt.copies.into_iter().map(moved));
        Ok(())
    }
}
