//! Colours, type and spacing.

use egui::{
    Color32, Context, CornerRadius, FontDefinitions, FontFamily, Frame, Margin, Stroke, Style,
    TextStyle, Theme, vec2,
};

use super::Font;

/// Behind previews, and inside fields.
pub(crate) const WELL: Color32 = Color32::from_rgb(0x15, 0x17, 0x1e);
pub(crate) const PANEL: Color32 = Color32::from_rgb(0x20, 0x23, 0x2d);
/// Buttons and tiles.
pub(crate) const RAISED: Color32 = Color32::from_rgb(0x2f, 0x33, 0x41);
pub(crate) const HOVERED: Color32 = Color32::from_rgb(0x3d, 0x42, 0x54);
const CHECKBOX: Color32 = Color32::from_rgb(0x48, 0x4e, 0x63);
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xe4, 0xe7, 0xf0);
pub(crate) const FAINT: Color32 = Color32::from_rgb(0x9d, 0xa4, 0xb8);
pub(crate) const SELECTED: Color32 = Color32::from_rgb(0x35, 0x62, 0xc4);
/// What is happening now: playheads, the active state and the frame on show.
pub(crate) const LIVE: Color32 = Color32::from_rgb(0xff, 0xb8, 0x4d);
pub(crate) const MARKER: Color32 = Color32::from_rgb(0x6f, 0xdc, 0xa8);
pub(crate) const ERROR: Color32 = Color32::from_rgb(0xff, 0x8d, 0x85);

pub(crate) fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::default();
    // The monospaced font has the arrows and the scripts that the other lacks.
    let fallbacks = fonts.families.get(&FontFamily::Monospace).cloned().unwrap_or_default();
    let proportional = fonts.families.entry(FontFamily::Proportional).or_default();
    proportional.extend(fallbacks.into_iter().take(1));
    ctx.set_fonts(fonts);
    ctx.set_theme(Theme::Dark);
    ctx.style_mut_of(Theme::Dark, restyle);
}

pub(crate) fn panel() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(10, 8))
}

/// The fill of a row or a tile, if it has one.
pub(crate) fn highlight(is_selected: bool, is_hovered: bool) -> Option<Color32> {
    is_selected.then_some(SELECTED).or(is_hovered.then_some(HOVERED))
}

fn restyle(style: &mut Style) {
    for (text, font) in [
        (TextStyle::Body, Font::BODY),
        (TextStyle::Button, Font::BODY),
        (TextStyle::Small, Font::NOTE),
        (TextStyle::Heading, Font::HEADING),
    ] {
        style.text_styles.insert(text, font.id());
    }
    style.interaction.selectable_labels = false;
    style.spacing.item_spacing = vec2(6.0, 5.0);
    style.spacing.button_padding = vec2(8.0, 3.0);
    style.spacing.interact_size = vec2(44.0, 22.0);
    style.spacing.window_margin = Margin::same(16);
    // A bar that takes no room covers the buttons at the ends of rows.
    style.spacing.scroll.floating_allocated_width = 8.0;
    style.spacing.combo_height = 360.0;

    let visuals = &mut style.visuals;
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.extreme_bg_color = WELL;
    visuals.weak_text_color = Some(FAINT);
    visuals.error_fg_color = ERROR;
    visuals.window_stroke = Stroke::new(1.0, HOVERED);
    visuals.selection.bg_fill = SELECTED;
    visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, RAISED);
    for (widget, fill) in [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, RAISED),
        (&mut widgets.hovered, HOVERED),
        (&mut widgets.active, HOVERED),
        (&mut widgets.open, HOVERED),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.fg_stroke.color = TEXT;
        widget.corner_radius = CornerRadius::same(4);
    }
    // An empty checkbox is too small to be seen in the colour of a button.
    widgets.inactive.bg_fill = CHECKBOX;
    widgets.hovered.bg_fill = CHECKBOX;
}
