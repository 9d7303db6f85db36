//! The list of the folder's assets.

use std::path::{Path, PathBuf};

use egui::{Align2, Rect, Response, Role, ScrollArea, Sense, TextEdit, Ui, Vec2, WidgetInfo, vec2};

use super::context::{DraggedAssets, NewKind, PanelContext, Request};
use super::widgets::{self, Font, Icon, Thumbnails, file_name, theme, without_root};
use crate::model::{Asset, AssetKind, Library, OpenFile};

const ROW_HEIGHT: f32 = 46.0;
const HEADING_HEIGHT: f32 = 26.0;
/// The rest of the files that are left out are found by searching.
const MOST_LEFT_OUT: usize = 100;

#[derive(Default)]
pub(super) struct Browser {
    filter: String,
    /// In the order that they were chosen.
    selected: Vec<PathBuf>,
}

impl Browser {
    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut PanelContext<'_>, open: Option<&OpenFile>) {
        let library = cx.library;
        ui.horizontal(|ui| {
            widgets::title(ui, "Assets");
            let plus = widgets::from_right(ui, |ui| Icon::Plus.button(ui, "New file"));
            egui::Popup::menu(&plus).show(|ui| creation_menu(ui, cx, library.root()));
        });
        ui.add(
            TextEdit::singleline(&mut self.filter).hint_text("Search").desired_width(f32::INFINITY),
        );
        if library.is_cut_short() {
            ui.colored_label(theme::LIVE, "This folder has too many files to list them all.");
        }

        let id = ui.make_persistent_id("folder");
        let background = ui.interact(ui.available_rect_before_wrap(), id, Sense::CLICK);
        background.widget_info(|| WidgetInfo::labeled(Role::List, true, "The folder"));
        background.context_menu(|ui| creation_menu(ui, cx, library.root()));
        if background.clicked() {
            self.deselect();
        }

        let filter = self.filter.to_lowercase();
        let matches = |asset: &&Asset| {
            filter.is_empty()
                || without_root(library.root(), asset.path().display())
                    .to_lowercase()
                    .contains(&filter)
        };
        let assets: Vec<_> = library.assets().iter().filter(matches).collect();
        if assets.is_empty() {
            ui.weak(if filter.is_empty() {
                "Put some PNGs in this folder to begin."
            } else {
                "Nothing matches."
            });
        }
        ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let mut folder = Some(library.root());
            for (index, asset) in assets.iter().enumerate() {
                if std::mem::replace(&mut folder, asset.path().parent()) != folder {
                    let (_, area) = ui.allocate_space(vec2(ui.available_width(), HEADING_HEIGHT));
                    let with_slash = folder.unwrap_or(library.root()).join("");
                    let name = without_root(library.root(), with_slash.display());
                    let font = Font::CAPTION.colored(theme::FAINT);
                    font.write(ui.painter(), area.shrink(3.0), Align2::LEFT_BOTTOM, &name);
                }
                let is_open =
                    open.is_some_and(|file| file.source().unwrap_or(file.path()) == asset.path());
                let is_selected = self.selected.iter().any(|it| it == asset.path());
                let is_lit = is_selected || is_open && self.selected.is_empty();
                if let Some(response) =
                    row(ui, cx.thumbnails, asset, is_lit, Sense::click_and_drag())
                {
                    self.respond(&response, cx, &assets, index, open.is_some());
                }
            }
            left_out(ui, library, &filter);
        });
        paint_dragged(ui);
    }

    pub(super) fn deselect(&mut self) {
        self.selected.clear();
    }

    fn respond(
        &mut self,
        response: &Response,
        cx: &mut PanelContext<'_>,
        assets: &[&Asset],
        index: usize,
        can_add: bool,
    ) {
        let (asset, path) = (assets[index], assets[index].path().to_owned());
        let opens =
            !matches!(asset.kind(), AssetKind::Image | AssetKind::Font) || asset.error().is_some();
        let modifiers = response.ctx.input(|input| input.modifiers);
        let position = |path: &PathBuf| assets.iter().position(|asset| asset.path() == path);
        if response.clicked() {
            match self.selected.first().and_then(position) {
                Some(anchor) if modifiers.shift => {
                    let run = assets[anchor.min(index)..=anchor.max(index)].iter();
                    self.selected = run.map(|asset| asset.path().to_owned()).collect();
                }
                _ if modifiers.command => match self.selected.iter().position(|it| *it == path) {
                    Some(known) => _ = self.selected.remove(known),
                    None => self.selected.push(path.clone()),
                },
                _ if opens => {
                    self.selected.clear();
                    cx.ask(Request::Open(path.clone()));
                }
                _ => self.selected = vec![path.clone()],
            }
        }

        let chosen = || {
            if self.selected.contains(&path) { self.selected.clone() } else { vec![path.clone()] }
        };
        let folder = path.parent().unwrap_or(&path);
        let new_clip =
            || Request::New { kind: NewKind::Clip, folder: folder.into(), images: chosen() };
        if response.double_clicked() && !opens && modifiers.is_none() {
            cx.ask(if can_add { Request::Add(chosen()) } else { new_clip() });
        }
        if response.drag_started() {
            response.dnd_set_drag_payload(DraggedAssets(chosen()));
        }
        if let Some(error) = asset.error() {
            response.clone().on_hover_text(without_root(cx.library.root(), error));
        }
        response.context_menu(|ui| {
            if can_add
                && asset.kind() != AssetKind::Scene
                && ui.button("Add to the open file").clicked()
            {
                cx.ask(Request::Add(chosen()));
            }
            if !opens && ui.button("Open as a sheet").clicked() {
                cx.ask(Request::Open(path.clone()));
            }
            if matches!(asset.kind(), AssetKind::Image | AssetKind::Sheet)
                && ui.button("New clip from the selection…").clicked()
            {
                cx.ask(new_clip());
            }
            creation_menu(ui, cx, folder);
        });
    }
}

/// The files that are not listed, each with the reason.
fn left_out(ui: &mut Ui, library: &Library, filter: &str) {
    let named = library
        .left_out()
        .iter()
        .map(|(path, why)| (without_root(library.root(), path.display()), why));
    let files: Vec<_> = named.filter(|(name, _)| name.to_lowercase().contains(filter)).collect();
    if files.is_empty() {
        return;
    }
    ui.add_space(6.0);
    let title = egui::RichText::new(format!("{} left out", files.len())).size(12.5).weak();
    egui::CollapsingHeader::new(title).id_salt("left out").show_unindented(ui, |ui| {
        for (name, why) in files.into_iter().take(MOST_LEFT_OUT) {
            ui.add_space(5.0);
            ui.add(egui::Label::new(name).truncate());
            widgets::form::note(ui, &why.to_string());
        }
    });
}

fn creation_menu(ui: &mut Ui, cx: &mut PanelContext<'_>, folder: &Path) {
    for (kind, text) in [(NewKind::Clip, "New clip…"), (NewKind::Scene, "New scene…")] {
        if ui.button(text).clicked() {
            cx.ask(Request::New { kind, folder: folder.into(), images: Vec::new() });
        }
    }
}

/// An asset's thumbnail, name and summary or fault. `None` if it is scrolled out of sight.
pub(super) fn row(
    ui: &mut Ui,
    thumbnails: &mut Thumbnails,
    asset: &Asset,
    is_lit: bool,
    sense: Sense,
) -> Option<Response> {
    let (_, area) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    if !ui.is_rect_visible(area) {
        return None;
    }
    let (name, response) =
        (file_name(asset.path()), ui.interact(area, ui.make_persistent_id(asset.path()), sense));
    let kind = match asset.kind() {
        AssetKind::Image => "Image",
        AssetKind::Sheet => "Sheet",
        AssetKind::Font => "Font",
        AssetKind::Clip => "Clip",
        AssetKind::Scene => "Scene",
    };
    let (note, font) = match (asset.error(), asset.contents()) {
        (Some(error), _) => (error.message().to_owned(), Font::NOTE.colored(theme::ERROR)),
        (_, Some(contents)) => (format!("{kind} · {}", contents.summary), Font::NOTE.lit(is_lit)),
        _ => ("Reading…".to_owned(), Font::NOTE),
    };
    response.widget_info(|| WidgetInfo::selected(Role::ListItem, true, is_lit, &name));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_description(note.as_str()));

    let painter = ui.painter();
    if let Some(fill) = theme::highlight(is_lit, response.hovered()) {
        painter.rect_filled(area, 5.0, fill);
    }
    let picture = Rect::from_min_size(area.min + Vec2::splat(3.0), Vec2::splat(ROW_HEIGHT - 6.0));
    thumbnails.image(painter, picture, asset.contents().and_then(|it| it.thumbnail.as_ref()));
    if asset.error().is_some() {
        Font::HEADING.colored(theme::ERROR).center(painter, picture, "!");
    }
    let words = area.shrink2(vec2(4.0, 7.0)).with_min_x(picture.right() + 8.0);
    Font::BODY.write(painter, words, Align2::LEFT_TOP, &name);
    font.write(painter, words, Align2::LEFT_BOTTOM, &note);
    Some(response)
}

/// Names what is being dragged, beside the pointer.
fn paint_dragged(ui: &Ui) {
    let dragged = egui::DragAndDrop::payload::<DraggedAssets>(ui.ctx());
    let Some((dragged, pointer)) = dragged.zip(ui.ctx().pointer_latest_pos()) else { return };
    let text = match &dragged.0[..] {
        [only] => file_name(only),
        several => format!("{} files", several.len()),
    };
    let layer = egui::LayerId::new(egui::Order::Tooltip, ui.make_persistent_id("dragged"));
    let painter = ui.ctx().layer_painter(layer);
    let galley = painter.layout_no_wrap(text, Font::BODY.id(), theme::TEXT);
    let area = Rect::from_min_size(pointer + vec2(18.0, 12.0), galley.size());
    painter.rect_filled(area.expand(5.0), 4.0, theme::SELECTED);
    painter.galley(area.min, galley, theme::TEXT);
}
