//! Reads each run as a whole sprite, and deals the tags out among them.
//!
//! Sprites and their tags are listed in the same order, but nothing says where one sprite's tags
//! end. So every way to deal them has a cost for what would be unusual in it, and dynamic
//! programming finds the cheapest. Where another costs hardly more, there is a doubt.

use std::collections::HashMap;

use super::names::Words;
use super::runs::Run;
use super::{Layout, NumberedFrame, Placement, SpriteCopy, between, check_pairs};
use crate::error::{Result, quoted};
use crate::import::aseprite::tag::Tag;

mod cost {
    /// A sprite of several frames has tags, as most do.
    pub(super) const TAGGED: i32 = -3;
    /// A sprite has frames before its first tag, or after its last.
    pub(super) const UNTAGGED_END: i32 = 1;
    pub(super) const OVERLAP: i32 = 1;
    pub(super) const SAME_RANGE: i32 = 2;
    /// A sprite's first tag starts after the last of the sprite before has ended.
    pub(super) const CARRIES_ON: i32 = 4;
    /// Every frame of a tag was left out.
    pub(super) const EMPTY: i32 = 1;
    /// A tag ends after its sprite's last frame. Then it is more likely another sprite's.
    pub(super) const PAST_END: i32 = 6;
    /// Tags are out of Aseprite's order, or have another sprite's title in their names.
    pub(super) const CONTRARY: i32 = 12;
    /// A way that costs less than this much more than the best is as likely.
    pub(super) const DOUBT: i32 = 2;
}

/// Stands for what cannot be. A million tags cannot add up to it, nor overflow on top of it.
const IMPOSSIBLE: i32 = i32::MAX / 4;

/// A layout, with how well it explains the export.
pub(super) struct Dealing {
    pub(super) layout: Layout,
    /// Whether each sprite's tags are in Aseprite's order.
    pub(super) is_ordered: bool,
    /// Whether the tags of each sprite that has any begin and end where it does.
    pub(super) is_spanned: bool,
}

struct Costs<'a> {
    tags: Vec<&'a Tag>,
    sprites: &'a [Run<'a>],
    /// For each tag, the title that its name starts with, if they all start with one.
    titles: Option<Vec<&'a [String]>>,
}

/// Deals out the tags at the places `chosen`.
pub(super) fn deal(tags: &[Tag], chosen: &[usize], sprites: &[Run<'_>]) -> Result<Dealing> {
    check_pairs(chosen.len(), sprites.iter().map(|sprite| sprite.layers.len()).sum())?;
    let dealt: Vec<_> = chosen.iter().map(|&index| &tags[index]).collect();
    let costs = Costs { titles: titles_in(&dealt, sprites), tags: dealt, sprites };
    let owners = costs.cheapest();

    let mut dealing = Dealing { layout: Layout::default(), is_ordered: true, is_spanned: true };
    let mut end = 0;
    for (sprite, run) in sprites.iter().enumerate() {
        let own = end..end + owners[end..].partition_point(|owner| owner.sprite == sprite);
        end = own.end;
        let own_tags = &costs.tags[own.clone()];
        // The 2 in `level 2.aseprite` belongs to the title of a sprite of one frame.
        let is_still = run.numbers.len() == 1 && own_tags.iter().all(|tag| tag.to == 0);
        let run = run.renumbered(|number| if is_still && !own.is_empty() { 0 } else { number });

        let first = own_tags.iter().map(|tag| u64::from(tag.from)).min();
        let last = own_tags.iter().map(|tag| u64::from(tag.to)).max();
        let is_spanned = first.zip(last).is_none_or(|ends| ends == (run.first(), run.last()));
        dealing.is_spanned &= is_spanned;
        dealing.is_ordered &= !own_tags.windows(2).any(|pair| pair[1].cannot_follow(pair[0]));

        let twin = sprites.get(sprite + 1).filter(|next| is_like(&run, next));
        if let Some(twin) = twin.filter(|_| own.is_empty() && !chosen.is_empty()) {
            dealing.layout.doubts.push(format!(
                "the numbers start again at {}, which was taken for another sprite but may be a layer",
                quoted(twin.name),
            ));
        }
        for at in own.clone() {
            let tag = costs.tags[at];
            // Tags that could go on in the sprite before are moved here only by a guess.
            let could_stay =
                at > 0 && at == own.start && !is_spanned && !tag.cannot_follow(costs.tags[at - 1]);
            let before = (could_stay && costs.titles.is_none()).then(|| owners[at - 1].sprite);
            if let Some(rival) = owners[at].rival.or(before) {
                dealing.layout.doubts.push(format!(
                    "the tag {} was given to the sprite of {}, but may belong to that of {}",
                    quoted(&tag.name),
                    quoted(run.name),
                    quoted(sprites[rival].name),
                ));
            }
            for (layer, frames) in &run.layers {
                let frames: Vec<NumberedFrame> = between(frames, tag.from, tag.to).into();
                let layer = layer.clone().filter(|_| run.layers.len() > 1);
                dealing.layout.place(Placement { tag: chosen[at], sprite, layer, frames })?;
            }
        }
        let copy = |(layer, frames)| SpriteCopy { sprite, layer, frames };
        dealing.layout.copies.extend(run.layers.into_iter().map(copy));
    }
    Ok(dealing)
}

/// Whether two runs could be layers of one sprite, whose names leave the layer out.
fn is_like(run: &Run<'_>, other: &Run<'_>) -> bool {
    run.numbers.len() > 1 && run.numbers == other.numbers && run.label.title == other.label.title
}

/// What `--tagname-format {title}-{tag}` leaves in the tags' names.
fn titles_in<'a>(tags: &[&Tag], sprites: &'a [Run<'_>]) -> Option<Vec<&'a [String]>> {
    const MOST_WORDS: usize = 16;
    let titles = sprites.iter().map(|sprite| &sprite.label.title[..]);
    let titles: HashMap<&[String], _> = titles.map(|title| (title, title)).collect();
    let title_in = |tag: &&Tag| {
        let words = Words::of(&tag.name).words;
        (1..=words.len().min(MOST_WORDS)).rev().find_map(|end| titles.get(&words[..end]).copied())
    };
    tags.iter().map(title_in).collect()
}

struct Owner {
    sprite: usize,
    /// Another sprite that is about as likely.
    rival: Option<usize>,
}

impl Costs<'_> {
    /// For each tag, its sprite in the cheapest way to deal them. Sprites never go backwards.
    fn cheapest(&self) -> Vec<Owner> {
        let (tags, sprites) = (self.tags.len(), self.sprites.len());
        // By tag and sprite: the least that this tag there and all later tags can cost.
        let mut onward = vec![0; tags * sprites];
        for tag in (0..tags).rev() {
            let mut moving_on = if tag + 1 == tags { 0 } else { IMPOSSIBLE };
            for sprite in (0..sprites).rev() {
                let mut rest = moving_on + self.leaving(tag, sprite);
                if let Some(&next) = onward.get((tag + 1) * sprites + sprite) {
                    rest = rest.min(next + self.following(tag + 1));
                    moving_on = moving_on.min(next + self.entering(tag + 1, sprite));
                }
                onward[tag * sprites + sprite] = self.own(tag, sprite) + rest;
            }
        }

        let mut owners: Vec<Owner> = Vec::with_capacity(tags);
        // By sprite: the least that it can cost to bring this tag there.
        let mut arrival: Vec<_> = (0..sprites).map(|sprite| self.entering(0, sprite)).collect();
        for (tag, onward) in onward.chunks_exact(sprites).enumerate() {
            let previous = owners.last().map(|owner| owner.sprite);
            let step = |sprite| match previous {
                Some(previous) if previous == sprite => self.following(tag),
                Some(previous) => self.leaving(tag - 1, previous) + self.entering(tag, sprite),
                None => self.entering(tag, sprite),
            };
            let later = previous.unwrap_or(0)..sprites;
            let sprite = later.min_by_key(|&sprite| step(sprite) + onward[sprite]).unwrap_or(0);
            let total = |sprite: usize| arrival[sprite] + onward[sprite];
            let is_rival =
                |&other: &usize| other != sprite && total(other) < total(sprite) + cost::DOUBT;
            owners.push(Owner { sprite, rival: (0..sprites).find(is_rival) });

            let mut moving_on = IMPOSSIBLE;
            for (sprite, arrival) in arrival.iter_mut().enumerate().filter(|_| tag + 1 < tags) {
                let here = *arrival + self.own(tag, sprite);
                let entered = moving_on + self.entering(tag + 1, sprite);
                *arrival = entered.min(here + self.following(tag + 1));
                moving_on = moving_on.min(here + self.leaving(tag, sprite));
            }
        }
        owners
    }

    /// The cost of a tag in a sprite, whatever else is there.
    fn own(&self, tag: usize, sprite: usize) -> i32 {
        let run = &self.sprites[sprite];
        let is_anothers =
            self.titles.as_ref().is_some_and(|titles| *titles[tag] != run.label.title);
        let tag = self.tags[tag];
        let is_still = run.numbers.len() == 1 && tag.to == 0;
        cost::CONTRARY * i32::from(is_anothers)
            + cost::PAST_END * i32::from(u64::from(tag.to) > run.last())
            + cost::EMPTY * i32::from(!is_still && !run.touches(tag))
    }

    /// The cost of a tag's being in the same sprite as the one before it.
    fn following(&self, tag: usize) -> i32 {
        match (self.tags[tag - 1], self.tags[tag]) {
            (before, tag) if tag.cannot_follow(before) => cost::CONTRARY,
            (before, tag) if (before.from, before.to) == (tag.from, tag.to) => cost::SAME_RANGE,
            (before, tag) if tag.from <= before.to => cost::OVERLAP,
            _ => 0,
        }
    }

    /// The cost of a tag's being a sprite's first.
    fn entering(&self, tag: usize, sprite: usize) -> i32 {
        let run = &self.sprites[sprite];
        let starts_late = self.tags.get(tag).is_some_and(|tag| u64::from(tag.from) > run.first());
        let carries_on = tag > 0 && self.tags[tag].from > self.tags[tag - 1].to;
        cost::CARRIES_ON * i32::from(carries_on)
            + cost::TAGGED * i32::from(run.numbers.len() > 1)
            + cost::UNTAGGED_END * i32::from(starts_late)
    }

    /// The cost of a tag's being a sprite's last.
    fn leaving(&self, tag: usize, sprite: usize) -> i32 {
        let run = &self.sprites[sprite];
        let ends_early = run.numbers.len() > 1 && u64::from(self.tags[tag].to) < run.last();
        cost::UNTAGGED_END * i32::from(ends_early)
    }
}
