//! Works out which entries between a pair of brackets became which.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};

use tempora_core::internal::ColdSort;

use super::tree::{Entry, Value, comments};

/// One entry of the result.
pub(super) enum Outcome<'t> {
    /// The written entry at this index, as it stands.
    Kept(usize),
    /// The written entry at `index`, with another value or key. `old` is `None` for a default.
    Changed {
        index: usize,
        key: Option<&'t str>,
        old: Option<&'t Value<'t>>,
        new: &'t Value<'t>,
    },
    /// The written entry at this index, whose list or map has lost all but its comments.
    Emptied(usize),
    Added(&'t Entry<'t>),
}

impl Outcome<'_> {
    /// Its index among the written entries.
    pub(super) fn index(&self) -> Option<usize> {
        match *self {
            Self::Kept(index) | Self::Emptied(index) | Self::Changed { index, .. } => Some(index),
            Self::Added(_) => None,
        }
    }
}

/// The entries that `written` is to have, or `None` if it has to be replaced whole.
pub(super) fn outcomes<'t>(
    written: &'t Value<'t>,
    old: Option<&'t Value<'t>>,
    new: &'t Value<'t>,
) -> Option<Vec<Outcome<'t>>> {
    let is_record = written.bracket() == ")" && written.entries().iter().all(|it| it.key.is_some());
    if is_record {
        return of_record(written, old, new);
    }
    let old = old.unwrap_or(written);
    let is_alike = written.body.is_some()
        && written.is_shaped_like(old)
        && written.is_shaped_like(new)
        && written.entries().len() == old.entries().len();
    let has_keys = |value: &Value<'_>| value.entries().first().map(|entry| entry.key.is_some());
    let is_tuple = written.bracket() == ")";
    if !is_alike || is_tuple && (has_keys(old), has_keys(new)) != (Some(false), Some(false)) {
        return None;
    }
    let (old, new) = (old.entries(), new.entries());
    let origins = if is_tuple && old.len() == new.len() {
        (0..new.len()).map(Some).collect()
    } else {
        Pairing::of(old, new)
    };
    let outcome = |(new, origin): (&'t Entry<'t>, Option<usize>)| match origin {
        Some(index) => {
            let key = new.key.as_ref().filter(|_| new.name() != old[index].name());
            let (key, old) = (key.map(|key| key.text), Some(&old[index].value));
            Outcome::Changed { index, key, old, new: &new.value }
        }
        None => Outcome::Added(new),
    };
    Some(new.iter().zip(origins).map(outcome).collect())
}

/// Fields go by name and keep the order that they were written in. One that spells out its default
/// stays.
fn of_record<'t>(
    written: &'t Value<'t>,
    old: Option<&'t Value<'t>>,
    new: &'t Value<'t>,
) -> Option<Vec<Outcome<'t>>> {
    let short = short_field(written, old.unwrap_or(written), new);
    let old_fields = old.map_or(Some(HashMap::new()), |old| fields(written, old, short))?;
    let new_fields = fields(written, new, short)?;
    let mut outcomes = Vec::new();
    for (index, entry) in written.entries().iter().enumerate() {
        match (old_fields.get(entry.name()?), new_fields.get(entry.name()?)) {
            (None, None) => outcomes.push(Outcome::Kept(index)),
            (Some(_), None) => {
                let is_list = matches!(entry.value.bracket(), "]" | "}");
                if is_list && !comments(entry.value.text).is_empty() {
                    outcomes.push(Outcome::Emptied(index));
                }
            }
            (old, Some(new)) => {
                outcomes.push(Outcome::Changed { index, key: None, old: old.copied(), new });
            }
        }
    }
    // A field that is added goes after the one that Tempora would write before it.
    let mut place = 0;
    for entry in new.entries().iter().filter(|entry| entry.key.is_some()) {
        let is_it = |it: &Outcome<'_>| {
            it.index().is_some_and(|index| written.entries()[index].name() == entry.name())
        };
        place = 1 + outcomes.iter().position(is_it).unwrap_or_else(|| {
            outcomes.insert(place, Outcome::Added(entry));
            place
        });
    }
    Some(outcomes)
}

/// The fields of a version of the record `written`, by name.
fn fields<'t>(
    written: &Value<'_>,
    version: &'t Value<'t>,
    short: Option<&'t str>,
) -> Option<HashMap<&'t str, &'t Value<'t>>> {
    match short_value(written, version) {
        Some(value) => Some(HashMap::from([(short?, value)])),
        None if version.is_shaped_like(written) => {
            version.entries().iter().map(|entry| Some((entry.name()?, &entry.value))).collect()
        }
        None => None,
    }
}

/// The one value that stands for a whole record, as in `"bush"` or `Wait("1s")`.
fn short_value<'t>(written: &Value<'_>, version: &'t Value<'t>) -> Option<&'t Value<'t>> {
    match version.entries() {
        [] if written.atom.is_empty() && version.body.is_none() && version.atom != "None" => {
            Some(version)
        }
        [only] if only.key.is_none() && version.is_shaped_like(written) => Some(&only.value),
        _ => None,
    }
}

/// The field that such a value stands for, where another version shows it.
fn short_field<'t>(
    written: &'t Value<'t>,
    old: &'t Value<'t>,
    new: &'t Value<'t>,
) -> Option<&'t str> {
    let short = short_value(written, old).or(short_value(written, new))?;
    let mut entries = [old, new, written].into_iter().flat_map(Value::entries);
    let same = entries.find(|entry| entry.key.is_some() && entry.value.digest == short.digest);
    // A range that becomes one value is the only other thing that loses its brackets.
    same?.name().filter(|name| !["min", "max"].contains(name))
}

/// Whether two values have one name, and how many parts they share. `None` unless they have one name,
/// or share half of their parts. A short form is the name of the record that spells it out.
fn likeness(a: &Value<'_>, b: &Value<'_>) -> Option<(bool, usize)> {
    let spells_out = |record: &Value<'_>, short: &Value<'_>| {
        record.entries().iter().any(|it| it.key.is_some() && it.value.digest == short.digest)
    };
    if !a.is_shaped_like(b) {
        return (spells_out(a, b) || spells_out(b, a)).then_some((true, 1));
    }
    let abridges = |short: &Value<'_>, record: &Value<'_>| match short.entries() {
        [only] => only.key.is_none() && spells_out(record, &only.value),
        _ => false,
    };
    if abridges(a, b) || abridges(b, a) {
        return Some((true, 1));
    }
    let parts: HashSet<_> = a.entries().iter().map(Entry::digest).collect();
    let shared = b.entries().iter().filter(|part| parts.contains(&part.digest()));
    let has_name = shared.clone().any(|part| part.name() == Some("name"));
    let shared = shared.count();
    (has_name || 2 * shared >= b.entries().len().max(parts.len())).then_some((has_name, shared))
}

/// Each written entry that has comments and has gone inside another, as a step does into a group, with
/// the place of that one among the `outcomes`.
pub(super) fn absorbed(
    written: &[Entry<'_>],
    old: &[Entry<'_>],
    outcomes: &[Outcome<'_>],
) -> Vec<(usize, usize)> {
    fn holds(outer: &Value<'_>, lost: &Value<'_>) -> bool {
        let is_it = |it: &Value<'_>| it.is_shaped_like(lost) && likeness(it, lost).is_some();
        outer.entries().iter().any(|it| is_it(&it.value) || holds(&it.value, lost))
    }
    let stay: HashSet<_> = outcomes.iter().filter_map(Outcome::index).collect();
    let lost =
        (0..old.len()).filter(|index| !stay.contains(index) && written[*index].key.is_none());
    let lost = Vec::from_iter(lost.filter(|&index| written[index].comments().next().is_some()));
    let hosts = outcomes.iter().enumerate().filter_map(|(place, outcome)| match *outcome {
        Outcome::Added(entry) => Some((place, &entry.value)),
        Outcome::Changed { old: Some(old), new, .. } if new.size > old.size => Some((place, new)),
        _ => None,
    });
    let hosts = Vec::from_iter(hosts.take(Pairing::MOST_COMPARED / lost.len().max(1)));
    let host_of = |index: usize| hosts.iter().find(|(_, host)| holds(host, &old[index].value));
    lost.into_iter().filter_map(|index| Some((index, host_of(index)?.0))).collect()
}

/// For each new entry of a list or a map, the old one that it was.
struct Pairing {
    origins: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairing {
    /// Beyond this many pairs of edited entries, they are paired by place alone.
    const MOST_COMPARED: usize = 1 << 16;

    fn of(old: &[Entry<'_>], new: &[Entry<'_>]) -> Vec<Option<usize>> {
        let mut it = Self { origins: vec![None; new.len()], is_taken: vec![false; old.len()] };
        it.pair_equal(old, new, |entry| entry.key.as_ref().map(|key| key.digest));
        it.pair_unmoved(old, new);
        it.pair_equal(old, new, |entry| Some(entry.value.digest));
        it.pair_similar(old, new);
        it.pair_by_place();
        it.origins
    }

    fn pair(&mut self, from: usize, to: usize) {
        if !self.is_taken[from] && self.origins[to].is_none() {
            self.is_taken[from] = true;
            self.origins[to] = Some(from);
        }
    }

    /// The indices of the old entries and of the new that have no pair yet.
    fn unpaired(&self) -> (Vec<usize>, Vec<usize>) {
        let old = (0..self.is_taken.len()).filter(|&from| !self.is_taken[from]);
        let new = (0..self.origins.len()).filter(|&to| self.origins[to].is_none());
        (old.collect(), new.collect())
    }

    /// Comes before other equal entries are paired, so that twins keep their own comments.
    fn pair_unmoved(&mut self, old: &[Entry<'_>], new: &[Entry<'_>]) {
        let is_equal = |&(from, to): &(usize, usize)| old[from].digest() == new[to].digest();
        let from_start = (0..old.len()).zip(0..new.len());
        let from_end = (0..old.len()).rev().zip((0..new.len()).rev());
        let ends = from_start.clone().take_while(is_equal).chain(from_end.take_while(is_equal));
        let between = from_start.filter(is_equal).filter(|_| old.len() == new.len());
        ends.chain(between).for_each(|(from, to)| self.pair(from, to));
    }

    fn pair_equal(
        &mut self,
        old: &[Entry<'_>],
        new: &[Entry<'_>],
        digest: fn(&Entry<'_>) -> Option<u64>,
    ) {
        let (sources, targets) = self.unpaired();
        let mut waiting: HashMap<u64, VecDeque<usize>> = HashMap::new();
        for (from, digest) in sources.into_iter().filter_map(|it| Some((it, digest(&old[it])?))) {
            waiting.entry(digest).or_default().push_back(from);
        }
        for to in targets {
            if let Some(from) = digest(&new[to]).and_then(|it| waiting.get_mut(&it)?.pop_front()) {
                self.pair(from, to);
            }
        }
    }

    /// Pairs entries that are alike, the likeliest first.
    fn pair_similar(&mut self, old: &[Entry<'_>], new: &[Entry<'_>]) {
        let (sources, targets) = self.unpaired();
        if sources.len().saturating_mul(targets.len()) > Self::MOST_COMPARED {
            return;
        }
        let mut candidates = Vec::new();
        for from in sources {
            for &to in &targets {
                if let Some(likeness) = likeness(&old[from].value, &new[to].value) {
                    candidates.push((Reverse(likeness), from.abs_diff(to), from, to));
                }
            }
        }
        candidates.cold_sort();
        candidates.into_iter().for_each(|(.., from, to)| self.pair(from, to));
    }

    /// An entry that stands where another has gone is taken for that one, edited.
    fn pair_by_place(&mut self) {
        let mut next = 0;
        for to in 0..self.origins.len() {
            if next < self.is_taken.len() {
                self.pair(next, to);
            }
            next = self.origins[to].map_or(next, |from| from + 1);
        }
    }
}
