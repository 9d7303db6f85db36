//! Chooses up to 255 colours to stand for those of a picture.
//!
//! The quantisers that libraries offer are made for photographs: they shift flat colours a little
//! from frame to frame, and use floating point. This one keeps a picture's colours if they fit and
//! its common ones if they do not, and uses whole numbers, so every machine agrees.

use std::collections::HashMap;

pub(crate) type Rgb = [u8; 3];

/// One of a GIF's 256 entries is for transparency.
const MOST_COLORS: usize = 255;
/// Roughly how much an error in red, green and blue shows.
const VISIBILITY: [u64; 3] = [3, 4, 2];

pub(crate) struct Palette {
    /// The first is the transparent entry.
    entries: Vec<Rgb>,
    /// The entry for each colour of the picture.
    index_of: HashMap<Rgb, u8>,
}

impl Palette {
    pub(crate) const TRANSPARENT: u8 = 0;

    /// A palette for these pixels, of which `None` is transparent.
    pub(crate) fn of(pixels: &[Option<Rgb>]) -> Self {
        let mut counts = histogram(pixels);
        let mut palette = Self { entries: vec![[0; 3]], index_of: HashMap::new() };
        for (index, cluster) in (1..=u8::MAX).zip(clusters(&mut counts)) {
            palette.entries.push(cluster.color());
            palette.index_of.extend(cluster.counts.iter().map(|count| (count.color, index)));
        }
        palette
    }

    /// The entry for each of the pixels that the palette was made from.
    pub(crate) fn indices(&self, pixels: &[Option<Rgb>]) -> Vec<u8> {
        let mut indices = Vec::with_capacity(pixels.len());
        for run in pixels.chunk_by(PartialEq::eq) {
            let index = run[0].map_or(Self::TRANSPARENT, |color| self.index_of[&color]);
            indices.resize(indices.len() + run.len(), index);
        }
        indices
    }

    /// For each of any colours, the entry that is that very colour.
    pub(crate) fn exact_indices(
        &self,
        colors: impl Iterator<Item = Rgb>,
    ) -> impl Iterator<Item = Option<u8>> {
        let mut last = None;
        colors.map(move |color| match last {
            Some((known, index)) if known == color => index,
            _ => {
                let index = self.index_of.get(&color).copied();
                let index = index.filter(|&index| self.entries[usize::from(index)] == color);
                last.insert((color, index)).1
            }
        })
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        self.entries.concat()
    }
}

/// One colour of the picture.
struct ColorCount {
    color: Rgb,
    pixels: u64,
}

/// In order of colour, so that nothing depends on the order of a hash map.
fn histogram(pixels: &[Option<Rgb>]) -> Vec<ColorCount> {
    let mut by_color = HashMap::new();
    for run in pixels.chunk_by(PartialEq::eq) {
        if let Some(color) = run[0] {
            *by_color.entry(color).or_default() += run.len() as u64;
        }
    }
    let mut counts: Vec<_> =
        by_color.into_iter().map(|(color, pixels)| ColorCount { color, pixels }).collect();
    counts.sort_unstable_by_key(|count| count.color);
    counts
}

/// Halves the cluster with the most error, until there are enough or each has one colour.
fn clusters(counts: &mut [ColorCount]) -> Vec<Cluster<'_>> {
    if counts.len() <= MOST_COLORS {
        return counts.chunks_mut(1).map(Cluster::new).collect();
    }
    let mut clusters = vec![Cluster::new(counts)];
    while clusters.len() < MOST_COLORS {
        let worst = (0..clusters.len()).max_by_key(|&index| clusters[index].error);
        let halves = clusters.swap_remove(worst.unwrap_or_default()).halves();
        clusters.extend(halves);
    }
    clusters
}

/// Colours that share an entry. There is at least one.
struct Cluster<'a> {
    counts: &'a mut [ColorCount],
    mean: Rgb,
    /// The channel in which they differ most.
    channel: usize,
    /// Their squared distance from the mean in that channel. It is 0 only if there is one colour.
    error: u64,
}

impl<'a> Cluster<'a> {
    fn new(counts: &'a mut [ColorCount]) -> Self {
        // Weighing by the square root keeps a large sky's shades from crowding out a small sprite's.
        let sum = |term: &dyn Fn(Rgb) -> u64| -> u64 {
            counts.iter().map(|count| count.pixels.isqrt() * term(count.color)).sum()
        };
        let weight = sum(&|_| 1);
        let mean = [0, 1, 2]
            .map(|channel| ((sum(&|color| color[channel].into()) + weight / 2) / weight) as u8);
        let errors = [0, 1, 2].map(|channel| {
            let squares = sum(&|color| u64::from(color[channel].abs_diff(mean[channel])).pow(2));
            (squares * VISIBILITY[channel], channel)
        });
        let (error, channel) = errors.into_iter().max().unwrap_or_default();
        Self { counts, mean, channel, error }
    }

    /// Splits at the mean. The cluster must have some error, and then neither half is empty.
    fn halves(self) -> [Self; 2] {
        let Self { counts, mean, channel, .. } = self;
        counts.sort_by_key(|count| count.color[channel]);
        // The mean was rounded, perhaps up to the highest value.
        let last_low = mean[channel].min(counts[counts.len() - 1].color[channel] - 1);
        let middle = counts.partition_point(|count| count.color[channel] <= last_low);
        let (low, high) = counts.split_at_mut(middle);
        [Self::new(low), Self::new(high)]
    }

    /// The colour that most of its pixels have, or failing that the mean.
    fn color(&self) -> Rgb {
        let pixels: u64 = self.counts.iter().map(|count| count.pixels).sum();
        let majority = self.counts.iter().find(|count| count.pixels * 2 > pixels);
        majority.map_or(self.mean, |count| count.color)
    }
}
