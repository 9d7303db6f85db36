use glam::{ivec2, uvec2, vec2};
use tempora_core::FrameId;
use tempora_sprite::{
    Filter, Frame, Grid, Image, ImageError, PixelRect, SheetDef, SheetError, Sheets, Sprite,
    Texture, TextureId, Transform,
};

use crate::stage::{Stage, blank};

fn strip(page: TextureId, frames: u32, y: u32) -> SheetDef {
    SheetDef::frames("strip", (0..frames).map(|x| Frame::new(page, PixelRect::new(x, y, 1, 1))))
}

fn rect_of(sheets: &Sheets, frame: Option<FrameId>) -> Option<PixelRect> {
    Some(sheets.frame(frame?)?.rect)
}

#[test]
fn an_image_of_an_impossible_size_or_length_is_refused() {
    let short = Image::new(2, 2, vec![0; 15]);
    assert!(matches!(short, Err(ImageError::Length { expected: 16, found: 15, .. })));
    for (width, height) in [(0, 4), (4, 0), (16_385, 1), (u32::MAX, u32::MAX)] {
        let error = ImageError::Size { width, height };
        assert_eq!(Image::filled(width, height, [0; 4]), Err(error.clone()));
        assert_eq!(Image::from_fn(width, height, |_, _| [0; 4]), Err(error.clone()));
        assert_eq!(Texture::external(width, height).unwrap_err(), error);
    }
}

#[test]
fn an_image_holds_its_rows_from_the_top() {
    let image = Image::from_fn(2, 2, |x, y| [x as u8, y as u8, 0, 9]).unwrap();
    assert_eq!(image.as_bytes(), [0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0, 9, 1, 1, 0, 9]);
    assert_eq!((image.pixel(1, 0), image.pixel(2, 0)), (Some([1, 0, 0, 9]), None));
}

#[test]
fn a_grid_has_margin_and_spacing_and_no_cell_outside_it() {
    let mut sheets = Sheets::new();
    let page = sheets.add_texture(blank(54, 26)).unwrap();
    let grid = Grid::new(16, 8).with_margin(2).with_spacing(2).with_pivot(vec2(0.5, 1.0));
    let id = sheets.add_sheet(SheetDef::grid("grid", [page], grid)).unwrap();
    let sheet = &sheets[id];

    assert_eq!(sheet.len(), 6);
    assert_eq!(rect_of(&sheets, sheet.cell(0, 0)), Some(PixelRect::new(2, 2, 16, 8)));
    assert_eq!(rect_of(&sheets, sheet.cell(2, 1)), Some(PixelRect::new(38, 12, 16, 8)));
    assert_eq!(sheet.cell(1, 1), sheet.frame(4));
    assert_eq!(sheets.frame(sheet.frame(0).unwrap()).unwrap().pivot, vec2(0.5, 1.0));
    for outside in [sheet.cell(3, 0), sheet.cell(0, 2), sheet.cell(usize::MAX, 1), sheet.frame(6)] {
        assert_eq!(outside, None);
    }
}

#[test]
fn a_grid_spans_pages_of_different_sizes() {
    let mut sheets = Sheets::new();
    let pages = [blank(32, 16), blank(48, 16)].map(|page| sheets.add_texture(page).unwrap());
    let id = sheets.add_sheet(SheetDef::grid("grid", pages, Grid::new(16, 16))).unwrap();

    let textures: Vec<_> =
        sheets[id].frames().map(|id| sheets.frame(id).unwrap().texture).collect();
    assert_eq!(textures, [pages[0], pages[0], pages[1], pages[1], pages[1]]);
    assert_eq!((sheets[id].cell(2, 0), sheets[id].cell(2, 1)), (None, Some(FrameId(4))));
}

#[test]
fn named_rectangles_span_pages_and_the_first_of_a_name_wins() {
    let mut sheets = Sheets::new();
    let pages = [blank(8, 8), blank(8, 8)].map(|page| sheets.add_texture(page).unwrap());
    let frame = |page, name| Frame::new(page, PixelRect::new(0, 0, 4, 4)).with_name(name);
    let frames = [frame(pages[0], "idle"), frame(pages[1], "walk"), frame(pages[1], "idle")];
    let id = sheets.add_sheet(SheetDef::frames("hero", frames)).unwrap();

    assert_eq!(sheets.id("hero"), Ok(id));
    assert_eq!(sheets[id].named("idle").ok(), sheets[id].frame(0));
    assert_eq!(sheets.frame(sheets[id].named("walk").unwrap()).unwrap().texture, pages[1]);
    assert_eq!(sheets[id].named("wlak").unwrap_err().nearest(), Some("walk"));
    assert_eq!(sheets.id("herp").unwrap_err().nearest(), Some("hero"));
    assert_eq!(sheets[id].cell(0, 0), None);
}

#[test]
fn one_sprite_can_show_frames_of_different_sheets_and_separate_images() {
    let mut stage = Stage::new();
    let page = stage.sheets.add_texture(blank(8, 8)).unwrap();
    let sheet = stage.sheets.add_sheet(strip(page, 2, 0)).unwrap();
    let entity = stage.add(0, 0.0, 0.0);
    for frame in [stage.sheets[sheet].frame(1).unwrap(), stage.block] {
        stage.sprite(entity).frame = frame;
        let quad = stage.draw()[0];
        let frame = stage.sheets.frame(frame).unwrap();
        assert_eq!((quad.texture, quad.source()), (frame.texture, frame.rect));
    }
}

#[test]
fn a_bad_sheet_is_refused_with_its_place_and_cause_and_changes_nothing() {
    let mut sheets = Sheets::new();
    let page = sheets.add_texture(blank(8, 8)).unwrap();
    let huge = sheets.add_texture(Texture::external(16_384, 16_384).unwrap()).unwrap();
    let foreign = sheets.clone().add_texture(blank(1, 1)).unwrap();
    let kept = sheets.add_sheet(strip(page, 2, 0)).unwrap();

    let good = Frame::new(page, PixelRect::new(0, 0, 4, 4));
    let after_good = |frame| SheetDef::frames("s", [good.clone(), frame]);
    let at = |x| after_good(Frame::new(page, PixelRect::new(x, 0, 4, 4)));
    let cases = [
        (at(5), "sheet `s`, frame 1: 4 × 4 at (5, 0) is outside its page of 8 × 8"),
        (at(u32::MAX), "outside its page"),
        (after_good(good.clone().with_pivot(vec2(f32::NAN, 0.0))), "frame 1: its pivot"),
        (after_good(good.clone().with_density(0.0)), "frame 1: its density"),
        (after_good(good.clone().with_trim(ivec2(0, 0), uvec2(0, 4))), "source size is 0"),
        (strip(foreign, 1, 0), "texture 3 is not in these sheets"),
        (SheetDef::grid("s", [page], Grid::new(0, 4)), "no cell of 0 × 4 fits"),
        (SheetDef::grid("s", [page], Grid::new(9, 4)), "no cell of 9 × 4 fits"),
        (SheetDef::grid("s", [page], Grid::new(1, 1).with_margin(u32::MAX)), "no cell"),
        (SheetDef::grid("s", [huge], Grid::new(1, 1)), "has 268435456 frames"),
    ];
    for (def, message) in cases {
        let error = sheets.add_sheet(def.clone()).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
        assert_eq!(sheets.replace_sheet(kept, def), Err(error));
        assert_eq!((sheets.sheets().len(), sheets[kept].len()), (1, 2));
        assert_eq!(sheets.frame(FrameId(2)), None);
    }
}

#[test]
fn ids_from_other_sheets_give_none_or_an_error() {
    let (mut ours, mut theirs) = (Sheets::new(), Sheets::new());
    let texture = theirs.add_texture(blank(8, 8)).unwrap();
    let sheet = theirs.add_sheet(strip(texture, 1, 0)).unwrap();

    assert!(ours.texture(texture).is_none() && ours.sheet(sheet).is_none());
    assert_eq!(
        ours.replace_texture(texture, blank(1, 1)),
        Err(SheetError::UnknownTexture(texture))
    );
    assert_eq!(
        ours.replace_sheet(sheet, SheetDef::frames("", [])),
        Err(SheetError::UnknownSheet(sheet))
    );
}

#[test]
fn running_out_of_texture_ids_is_an_error() {
    let mut sheets = Sheets::new();
    let texture = Texture::external(1, 1).unwrap();
    let added = std::iter::from_fn(|| sheets.add_texture(texture.clone()).ok()).count();
    assert_eq!(added, 65_535);
    assert!(matches!(sheets.add_image("more", texture), Err(SheetError::Full { .. })));
    assert_eq!(sheets.sheets().len(), 0);
}

#[test]
fn replacing_a_texture_raises_only_its_own_revision() {
    let mut sheets = Sheets::new();
    let [a, b] = [(); 2].map(|()| sheets.add_texture(blank(4, 4)).unwrap());
    let revisions = |sheets: &Sheets| [a, b].map(|id| sheets.texture(id).unwrap().revision());
    let before = revisions(&sheets);

    sheets.replace_texture(a, Texture::new(blank(8, 8)).with_filter(Filter::Linear)).unwrap();
    assert_eq!(revisions(&sheets), [before[0] + 1, before[1]]);
    let filters = [a, b].map(|id| sheets.texture(id).unwrap().filter());
    assert_eq!(filters, [Filter::Linear, Filter::Nearest]);
    assert_eq!(sheets.texture(a).unwrap().size(), uvec2(8, 8));
}

#[test]
fn a_frame_draws_nothing_while_its_texture_is_too_small_for_it() {
    let mut stage = Stage::new();
    let texture = stage.texture_of(stage.block);
    stage.add(0, 0.0, 0.0);

    stage.sheets.replace_texture(texture, blank(8, 8)).unwrap();
    assert_eq!(stage.counts(), (0, 0, 1));
    stage.sheets.replace_texture(texture, blank(32, 32)).unwrap();
    assert_eq!(stage.counts(), (1, 0, 0));
}

#[test]
fn every_id_of_a_replaced_sheet_keeps_meaning_the_same_index() {
    let mut stage = Stage::new();
    let page = stage.sheets.add_texture(blank(64, 64)).unwrap();
    let sheet = stage.sheets.add_sheet(strip(page, 2, 0)).unwrap();
    let mut issued: Vec<_> = stage.sheets[sheet].frames().zip(0..).collect();
    let mut neighbours = Vec::new();

    for (row, len) in (1..).zip([3, 3, 5, 1, 4, 20, 0, 9]) {
        stage.sheets.replace_sheet(sheet, strip(page, len, row)).unwrap();
        let frames: Vec<_> = stage.sheets[sheet].frames().collect();
        assert_eq!(frames.len(), len as usize);
        assert!(frames.windows(2).all(|pair| pair[1].0 == pair[0].0 + 1));
        issued.extend(frames.into_iter().zip(0..));
        neighbours.push(stage.sheets.add_image("neighbour", blank(7, 7)).unwrap());

        for &(id, index) in &issued {
            stage.world.clear();
            stage.spawn(Transform::IDENTITY, Sprite::new(id));
            let expected = (index < len).then_some(PixelRect::new(index, row, 1, 1));
            assert_eq!(stage.draw().first().map(|quad| quad.source()), expected);
        }
        assert!(neighbours.iter().all(|&id| stage.sheets.frame(id).unwrap().rect.width == 7));
    }
}

#[test]
fn unloading_a_sheet_frees_the_pages_that_are_its_alone_until_it_is_filled_again() {
    let mut stage = Stage::new();
    let pixels = std::sync::Arc::new(blank(8, 8));
    let own = stage.sheets.add_texture(Texture::new(pixels.clone())).unwrap();
    let shared = stage.texture_of(stage.block);
    let def = || SheetDef::grid("level", [own, shared], Grid::new(8, 8));
    let level = stage.sheets.add_sheet(def()).unwrap();
    stage.spawn(Transform::IDENTITY, Sprite::new(stage.sheets[level].frame(0).unwrap()));
    stage.add(1, 0., 0.);

    stage.sheets.unload(level).unwrap();
    assert_eq!(std::sync::Arc::strong_count(&pixels), 1);
    let is_unloaded = [own, shared].map(|page| stage.sheets.texture(page).unwrap().is_unloaded());
    assert_eq!((is_unloaded, stage.counts()), ([true, false], (1, 0, 1)));

    stage.sheets.replace_texture(own, Texture::new(pixels)).unwrap();
    stage.sheets.replace_sheet(level, def()).unwrap();
    assert_eq!(stage.counts(), (2, 0, 0));
}
