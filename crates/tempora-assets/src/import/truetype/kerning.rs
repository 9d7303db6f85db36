//! A font's kerning between pairs of characters: that of `GPOS`, or else of the older `kern`.
//!
//! A shaper would find the same pairs, but would be several times the size of all the rest.

use std::collections::{BTreeMap, BTreeSet};

use read_fonts::model::Tables;
use read_fonts::tables::gpos::ClassValueRecords;
use read_fonts::tables::gpos::{Gpos, PairPos, PairSet, PositionSubtables};
use read_fonts::tables::kern::{Kern, SubtableKind};
use read_fonts::tables::layout::ClassDef;
use read_fonts::types::{GlyphId, GlyphId16, Tag};
use read_fonts::{ReadError, TableProvider};

use crate::error::{LoadError, Result, malformed};
use crate::limits;

/// Tables can share their parts, so a small file can ask for endless look-ups.
const MOST_LOOK_UPS: usize = 16 * limits::KERNING_PAIRS;

/// In the font's units.
pub(super) type Pairs = BTreeMap<(char, char), i32>;

/// The pairs among `glyphs` that are kerned.
pub(super) fn pairs(tables: &Tables, glyphs: &[(char, GlyphId)]) -> Result<Pairs> {
    let mut search = Search { glyphs, look_ups: 0 };
    let modern = tables.gpos().ok().map(|gpos| search.gpos(&gpos)).transpose()?;
    match (modern.filter(|pairs| !pairs.is_empty()), tables.kern()) {
        (None, Ok(kern)) => search.kern(&kern),
        (pairs, _) => Ok(pairs.unwrap_or_default()),
    }
}

fn damaged(error: ReadError) -> LoadError {
    malformed!("its kerning is damaged: {error}")
}

struct Search<'a> {
    glyphs: &'a [(char, GlyphId)],
    look_ups: usize,
}

impl Search<'_> {
    fn gpos(&mut self, gpos: &Gpos<'_>) -> Result<Pairs> {
        let mut all = Pairs::new();
        for lookups in self.lookups_by_script(gpos)? {
            let mut pairs = Pairs::new();
            for index in lookups {
                let lookup = gpos.lookup_list().and_then(|list| list.lookups().get(index.into()));
                if let PositionSubtables::Pair(subtables) =
                    lookup.and_then(|it| it.subtables()).map_err(damaged)?
                {
                    self.spend(subtables.len().saturating_mul(self.glyphs.len()))?;
                    let subtables = subtables.iter().collect::<Result<Vec<_>, _>>();
                    self.add_lookup(&subtables.map_err(damaged)?, &mut pairs)?;
                }
            }
            // Scripts share digits and punctuation, whose kerning must not add up.
            all.append(&mut pairs);
            check_count(&all)?;
        }
        Ok(all)
    }

    /// Each different list of the lookups that kern a script in its default language.
    fn lookups_by_script(&mut self, gpos: &Gpos<'_>) -> Result<BTreeSet<BTreeSet<u16>>> {
        let mut lists = BTreeSet::new();
        // A table that positions nothing may have neither.
        let (Ok(scripts), Ok(features)) = (gpos.script_list(), gpos.feature_list()) else {
            return Ok(lists);
        };
        for index in 0..scripts.script_count() {
            let language = scripts.get(index).map_err(damaged)?.default_lang_sys();
            let Some(language) = language.transpose().map_err(damaged)? else { continue };
            let mut lookups = BTreeSet::new();
            for index in language.feature_indices() {
                let feature = features.get(index.get()).map_err(damaged)?;
                self.spend(1 + feature.lookup_list_indices().len())?;
                if feature.tag == Tag::new(b"kern") {
                    lookups.extend(feature.lookup_list_indices().iter().map(|it| it.get()));
                }
            }
            lists.insert(lookups);
        }
        Ok(lists)
    }

    fn add_lookup(&mut self, subtables: &[PairPos<'_>], pairs: &mut Pairs) -> Result<()> {
        for &(first, id) in self.glyphs {
            let rows = subtables.iter().filter_map(|it| Row::of(it, id).transpose());
            let rows = rows.collect::<Result<Vec<_>, _>>().map_err(damaged)?;
            if !rows.is_empty() {
                self.spend(rows.len().saturating_mul(self.glyphs.len()))?;
                // Only the first subtable that has a pair applies, which is how exceptions are written.
                self.add_row(first, pairs, |second| rows.iter().find_map(|row| row.get(second)))?;
            }
        }
        Ok(())
    }

    fn kern(&mut self, kern: &Kern<'_>) -> Result<Pairs> {
        let mut pairs = Pairs::new();
        // A table with many pairs overflows its length, and what follows it cannot be found.
        for subtable in kern.subtables().map_while(Result::ok) {
            self.spend(1)?;
            let applies =
                subtable.is_horizontal() && !subtable.is_cross_stream() && !subtable.is_variable();
            let Some(kind) = subtable.kind().ok().filter(|_| applies) else { continue };
            self.spend(self.glyphs.len().saturating_mul(self.glyphs.len()))?;
            for &(first, id) in self.glyphs {
                self.add_row(first, &mut pairs, |second| match &kind {
                    SubtableKind::Format0(table) => table.kerning(id, second),
                    SubtableKind::Format2(table) => table.kerning(id, second),
                    SubtableKind::Format3(table) => table.kerning(id, second),
                    SubtableKind::Format1(_) => None,
                })?;
            }
        }
        Ok(pairs)
    }

    /// Adds to the kerning between `first` and each glyph.
    fn add_row(
        &self,
        first: char,
        pairs: &mut Pairs,
        amount_before: impl Fn(GlyphId) -> Option<i32>,
    ) -> Result<()> {
        for &(second, id) in self.glyphs {
            if let Some(amount) = amount_before(id).filter(|&amount| amount != 0) {
                let sum = pairs.entry((first, second)).or_default();
                *sum = sum.saturating_add(amount);
            }
        }
        check_count(pairs)
    }

    fn spend(&mut self, look_ups: usize) -> Result<()> {
        self.look_ups = self.look_ups.saturating_add(look_ups);
        if self.look_ups > MOST_LOOK_UPS {
            return Err(LoadError::over_limit("the number of pairs to look up", MOST_LOOK_UPS));
        }
        Ok(())
    }
}

fn check_count(pairs: &Pairs) -> Result<()> {
    if pairs.len() > limits::KERNING_PAIRS {
        return Err(LoadError::over_limit("the number of kerned pairs", limits::KERNING_PAIRS));
    }
    Ok(())
}

/// What one subtable has for one first glyph.
enum Row<'a> {
    Glyphs(PairSet<'a>),
    /// The first glyph's class, the classes of the second, and the values for each two.
    Classes(u16, ClassDef<'a>, ClassValueRecords<'a>),
}

impl<'a> Row<'a> {
    fn of(subtable: &PairPos<'a>, first: GlyphId) -> Result<Option<Self>, ReadError> {
        Ok(match subtable {
            PairPos::Format1(table) => match table.coverage()?.get(first) {
                Some(index) => Some(Self::Glyphs(table.pair_sets().get(index as usize)?)),
                None => None,
            },
            PairPos::Format2(table) if table.coverage()?.get(first).is_some() => {
                let class = table.class_def1()?.get(first) as u16;
                Some(Self::Classes(class, table.class_def2()?, table.class_value_records()))
            }
            _ => None,
        })
    }

    fn get(&self, second: GlyphId) -> Option<i32> {
        let value = match self {
            Self::Glyphs(set) => {
                set.find_pair_value_record(GlyphId16::try_from(second).ok()?)?.value_record1
            }
            Self::Classes(first, classes, values) => {
                let [value, _] = values.get(*first, classes.get(second) as u16)?;
                value
            }
        };
        Some(value.x_advance().unwrap_or(0).into())
    }
}
