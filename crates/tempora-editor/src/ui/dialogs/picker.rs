//! The dialog that chooses pictures, clips and machines from the folder.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{
    CentralPanel, Frame, Margin, Panel, Rect, Role, ScrollArea, Sense, Ui, Vec2, WidgetInfo, vec2,
};
use tempora::Image;
use tempora::assets::document::GridDoc;
use tempora::assets::{ImportedSheet, LoadError, load_image};

use super::parts::{Answer, DialogContext, buttons, heading};
use crate::model::{Asset, AssetKind, AssetPart, Picture, Source};
use crate::ui::purpose::Purpose;
use crate::ui::widgets::form;
use crate::ui::widgets::{self, Font, Thumbnails, Tile, theme};
use crate::ui::{browser, cutter};

/// No more of the files that have nothing to choose are explained.
const MOST_LEFT_OUT: usize = 30;

pub(crate) struct Picker {
    purpose: Purpose,
    /// The file on show. With none, it is the parts of every file.
    file: Option<PathBuf>,
    /// Its pixels, if it is an image.
    image: Option<Arc<Image>>,
    grid: Option<GridDoc>,
    /// The file's frames, and the first of them as it was asked for.
    sheet: Option<(Picture, Result<ImportedSheet, LoadError>)>,
    /// The frames to add, in the order that they were clicked.
    chosen: Vec<Source>,
}

impl Picker {
    pub(crate) fn new(purpose: Purpose, file: Option<PathBuf>) -> Self {
        Self { purpose, file, image: None, grid: None, sheet: None, chosen: Vec::new() }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        cx: &DialogContext<'_>,
        thumbnails: &mut Thumbnails,
    ) -> Option<Answer> {
        let size = (ui.ctx().content_rect().size() - vec2(120.0, 200.0))
            .clamp(vec2(480.0, 200.0), vec2(880.0, 500.0));
        ui.set_width(size.x);
        heading(ui, self.purpose.title());
        // A file cannot take art from itself.
        let assets = cx.library.assets().iter().filter(|asset| Some(asset.path()) != cx.active);
        let (assets, others): (Vec<_>, Vec<_>) =
            assets.partition(|asset| self.has_frames(asset) || self.parts(asset).next().is_some());
        let shown = assets.iter().copied().find(|asset| Some(asset.path()) == self.file.as_deref());

        let body = ui.allocate_ui(size, |ui| {
            ui.set_min_size(size);
            let frame = Frame::new().inner_margin(Margin { right: 8, ..Margin::ZERO });
            let list = Panel::left("files").frame(frame).exact_size(220.0).resizable(false);
            list.show(ui, |ui| self.files(ui, &assets, &others, thumbnails));
            let frame = Frame::new().inner_margin(Margin { left: 10, ..Margin::ZERO });
            let tiles = CentralPanel::default().frame(frame).show(ui, |ui| {
                self.cut(ui, shown, cx, thumbnails);
                let files = shown.as_ref().map_or(&assets[..], std::slice::from_ref);
                let parts = files.iter().flat_map(|asset| self.parts(asset));
                // A file's own frames stand in for its first picture.
                let is_listed = |part: &&AssetPart| {
                    shown.is_none() || !matches!(part.source, Source::Picture(_))
                };
                let parts: Vec<_> = parts.filter(is_listed).collect();
                self.tiles(ui, &parts, thumbnails)
            });
            tiles.inner
        });

        let is_multiple = matches!(self.purpose, Purpose::Frames { .. });
        let mut picked = None;
        match body.inner {
            Some(source @ Source::Picture(_)) if is_multiple => {
                match self.chosen.iter().position(|it| *it == source) {
                    Some(known) => _ = self.chosen.remove(known),
                    None => self.chosen.push(source),
                }
            }
            other => picked = other.map(|source| vec![source]),
        }
        let way_out = buttons(ui, "Cancel", |ui| {
            let count = self.chosen.len();
            let text = match count {
                0 => "Add frames".into(),
                1 => "Add 1 frame".into(),
                _ => format!("Add {count} frames"),
            };
            if is_multiple && ui.add_enabled(count > 0, widgets::main_button(&text)).clicked() {
                picked = Some(self.chosen.clone());
            }
            None
        });
        picked.and_then(|sources| self.purpose.edits(sources).pop()).map(Answer::Edit).or(way_out)
    }

    fn parts<'a>(&self, asset: &'a Asset) -> impl Iterator<Item = &'a AssetPart> {
        let parts = asset.contents().into_iter().flat_map(|contents| &contents.parts);
        parts.filter(|part| self.purpose.takes(&part.source))
    }

    fn has_frames(&self, asset: &Asset) -> bool {
        self.purpose.takes_pictures()
            && matches!(asset.kind(), AssetKind::Image | AssetKind::Sheet)
            && asset.contents().is_some()
    }

    /// Lists the `assets` that have something to choose, and says why the `others` have not.
    fn files(
        &mut self,
        ui: &mut Ui,
        assets: &[&Asset],
        others: &[&Asset],
        thumbnails: &mut Thumbnails,
    ) {
        let all = egui::Button::selectable(self.file.is_none(), "The whole folder")
            .frame_when_inactive(true);
        if ui.add_sized([ui.available_width(), 28.0], all).clicked() {
            self.file = None;
        }
        ScrollArea::vertical().id_salt("files").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for asset in assets {
                let is_shown = self.file.as_deref() == Some(asset.path());
                let row = browser::row(ui, thumbnails, asset, is_shown, Sense::click());
                let name = || format!("Look in {}", widgets::file_name(asset.path()));
                if row.is_some_and(|row| row.accessible_name(name()).clicked()) {
                    self.file = Some(asset.path().into());
                }
            }
            for asset in others.iter().take(MOST_LEFT_OUT) {
                let why = match (asset.error(), asset.kind()) {
                    (Some(error), _) => error.message(),
                    _ if asset.contents().is_none() => "it is still being read",
                    (_, AssetKind::Scene)
                        if asset.contents().is_some_and(|it| it.parts.is_empty()) =>
                    {
                        "a scene would bring its entities along"
                    }
                    _ => "it has nothing that can go there",
                };
                ui.add_space(5.0);
                form::note(ui, &format!("{} is left out: {why}", widgets::file_name(asset.path())));
            }
        });
    }

    /// Lets an image be cut into cells, and loads the frames of the file on show.
    fn cut(
        &mut self,
        ui: &mut Ui,
        shown: Option<&Asset>,
        cx: &DialogContext<'_>,
        thumbnails: &mut Thumbnails,
    ) {
        let Some(asset) = shown.filter(|asset| self.has_frames(asset)) else {
            self.sheet = None;
            return;
        };
        if self.sheet.as_ref().is_none_or(|(first, _)| first.file != asset.path()) {
            self.grid = cx.library.grid_of(asset.path()).cloned();
            self.image = (asset.kind() == AssetKind::Image)
                .then(|| load_image(asset.path()).ok().map(Arc::new))
                .flatten();
        }
        if let Some(image) = self.image.clone() {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    ui.set_width(240.0);
                    cutter::rows(ui, &mut self.grid, image.size());
                });
                self.picture(ui, asset, &image, thumbnails);
            });
        }
        let first = Picture { grid: self.grid.clone(), ..Picture::whole(asset.path()) };
        self.sheet.take_if(|(loaded, _)| *loaded != first);
        let (_, sheet) = self.sheet.get_or_insert_with(|| (first.clone(), first.load_sheet()));
        if let Err(error) = sheet {
            ui.colored_label(theme::ERROR, widgets::without_root(cx.library.root(), error));
        }
    }

    /// An image under its grid, with the cells that have been chosen lit.
    fn picture(&self, ui: &mut Ui, asset: &Asset, image: &Arc<Image>, thumbnails: &mut Thumbnails) {
        let Some(grid) = &self.grid else { return };
        let (_, room) = ui.allocate_space(vec2(ui.available_width(), 190.0));
        let size = vec2(image.width() as f32, image.height() as f32);
        let zoom = (room.size() / size).min_elem();
        let area = Rect::from_center_size(
            room.center(),
            size * if zoom >= 1.0 { zoom.floor() } else { zoom },
        );
        widgets::checkerboard(ui.painter(), area, area.min);
        thumbnails.whole_image(ui.painter(), area, image);
        let is_here = |it: &&Picture| it.file == asset.path() && it.grid == self.grid;
        let pictures = self
            .chosen
            .iter()
            .filter_map(|it| if let Source::Picture(it) = it { Some(it) } else { None });
        let chosen: HashSet<_> = pictures.filter(is_here).map(|it| it.index).collect();
        for (index, cell) in cutter::cells(grid, image.size(), area).enumerate() {
            cutter::paint_cell(ui.painter(), cell, index, chosen.contains(&index));
        }
    }

    /// Shows the parts and then the frames. Gives the one that is clicked.
    fn tiles(
        &mut self,
        ui: &mut Ui,
        parts: &[&AssetPart],
        thumbnails: &mut Thumbnails,
    ) -> Option<Source> {
        let sheet =
            self.sheet.as_ref().and_then(|(first, sheet)| Some((first, sheet.as_ref().ok()?)));
        let count = parts.len() + sheet.map_or(0, |(_, sheet)| sheet.frames.len());
        let source = |nth: usize| match parts.get(nth) {
            Some(part) => Some(part.source.clone()),
            None => sheet.map(|(first, _)| {
                Source::Picture(Picture { index: nth - parts.len(), ..first.clone() })
            }),
        };
        if count == 0 {
            ui.weak("There is nothing here that fits. A new clip appears once it is saved.");
        } else if matches!(self.purpose, Purpose::Frames { .. }) {
            ui.horizontal(|ui| {
                if ui.button("Select all").clicked() {
                    let is_picture = |source: &Source| matches!(source, Source::Picture(_));
                    self.chosen = (0..count).filter_map(source).filter(is_picture).collect();
                }
                ui.weak("Click pictures in the order that they play, or take a whole clip.");
            });
        }

        let pitch = Tile::SIZE.x + ui.spacing().item_spacing.x;
        let columns = ((ui.available_width() / pitch) as usize).max(1);
        let mut show = |ui: &mut Ui, nth: usize| {
            let source = source(nth)?;
            let frame = sheet.map(|(_, sheet)| sheet).zip(nth.checked_sub(parts.len()));
            let name = frame.map_or_else(|| source.name().to_string(), widgets::frame_name);
            let order = self.chosen.iter().position(|it| *it == source);
            let picture = |painter: &egui::Painter, area| match parts.get(nth) {
                Some(part) => thumbnails.image(painter, area, part.thumbnail.as_ref()),
                None => thumbnails.frame(painter, area, frame),
            };
            tile(ui, &name, &source, order, picture).then_some(source)
        };
        let mut clicked = Vec::new();
        let area = ScrollArea::vertical().id_salt(&self.file).auto_shrink(false);
        area.show_rows(ui, Tile::SIZE.y, count.div_ceil(columns), |ui, rows| {
            for row in rows {
                let row = (row * columns..count).take(columns);
                ui.horizontal(|ui| clicked.extend(row.filter_map(|nth| show(ui, nth))));
            }
        });
        clicked.pop()
    }
}

/// `order` is its place among those chosen. Returns whether it was clicked.
fn tile(
    ui: &mut Ui,
    name: &str,
    source: &Source,
    order: Option<usize>,
    picture: impl FnOnce(&egui::Painter, Rect),
) -> bool {
    let (kind, color) = match source {
        Source::Picture(_) => ("picture", theme::FAINT),
        Source::Font(_) => ("font", theme::FAINT),
        Source::Emitter { .. } => ("emitter", theme::LIVE),
        Source::Machine { .. } => ("machine", theme::LIVE),
        Source::Clip { .. } | Source::SheetClip { .. } => ("clip", theme::MARKER),
    };
    let is_selected = order.is_some();
    let response = ui.allocate_response(Tile::SIZE, Sense::click());
    response.widget_info(|| {
        WidgetInfo::selected(Role::Button, true, is_selected, format!("{name} ({kind})"))
    });
    let note = (kind, Font::NOTE.colored(color).lit(is_selected));
    let painter = ui.painter();
    let area = Tile { name: (name, Font::CAPTION), note, is_selected }.paint(painter, &response);
    picture(painter, area);
    if let Some(order) = order {
        let badge = Rect::from_min_size(area.min, Vec2::splat(22.0));
        painter.circle_filled(badge.center(), 10.0, theme::LIVE);
        let number = (order + 1).to_string();
        Font::CAPTION.colored(theme::WELL).center(painter, badge.expand(4.0), &number);
    }
    response.on_hover_text(name).clicked()
}
