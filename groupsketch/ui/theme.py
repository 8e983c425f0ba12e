"""The page's colours and sizes as Gradio's theme variables, which the editor reads too."""

import gradio as gr

# Each colour is a pair: light, dark.
_DESK = ("#f1efea", "#131317")
_PANEL = ("#ffffff", "#1d1d23")
_RAISED = ("#f6f5f1", "#27272f")
_HOVER = ("#edebe5", "#32323c")
_LINE = ("#e2dfd7", "#34343e")
_INK = ("#22212a", "#ecebf0")
_FAINT_INK = ("#69666f", "#a3a1ad")
_ACCENT = ("#5546e0", "#8f85ff")
_ACCENT_HOVER = ("#4738cc", "#a39bff")
_ACCENT_WASH = ("#eeecfd", "#2c2950")
_ON_ACCENT = ("#ffffff", "#14122b")
_CLEAR = ("transparent", "transparent")

_COLOURS = {
    _DESK: "body_background_fill background_fill_secondary",
    _PANEL: "background_fill_primary input_background_fill_focus checkbox_background_color",
    _RAISED: "input_background_fill input_background_fill_hover button_secondary_background_fill "
    "button_cancel_background_fill checkbox_label_background_fill",
    _HOVER: "button_secondary_background_fill_hover button_cancel_background_fill_hover "
    "checkbox_label_background_fill_hover",
    _LINE: "border_color_primary input_border_color input_border_color_hover "
    "button_secondary_border_color button_secondary_border_color_hover "
    "button_cancel_border_color button_cancel_border_color_hover checkbox_label_border_color",
    _INK: "body_text_color block_title_text_color button_secondary_text_color "
    "button_secondary_text_color_hover",
    _FAINT_INK: "body_text_color_subdued block_info_text_color input_placeholder_color "
    "accordion_text_color checkbox_border_color",
    _ACCENT: "border_color_accent link_text_color slider_color loader_color "
    "input_border_color_focus button_primary_background_fill button_primary_border_color "
    "checkbox_background_color_selected checkbox_border_color_selected "
    "checkbox_label_border_color_selected",
    _ACCENT_HOVER: "button_primary_background_fill_hover button_primary_border_color_hover",
    _ACCENT_WASH: "color_accent_soft checkbox_label_background_fill_selected",
    _ON_ACCENT: "button_primary_text_color button_primary_text_color_hover",
    _CLEAR: "block_background_fill",
    ("#b3261e", "#ffb4ab"): "error_text_color",
    ("#fdf0ee", "#3a2224"): "error_background_fill",
}


def theme() -> gr.Theme:
    colours = {
        name + suffix: colour
        for pair, names in _COLOURS.items()
        for name in names.split()
        for suffix, colour in zip(("", "_dark"), pair, strict=True)
    }
    look = gr.themes.Base(
        font=["system-ui", "-apple-system", "Segoe UI", "Roboto", "sans-serif"],
        font_mono=["ui-monospace", "Consolas", "monospace"],
    ).set(
        **colours,
        color_accent=_ACCENT[0],
        body_text_size="13px",
        block_border_width="0px",
        block_padding="0px",
        block_radius="0px",
        block_title_text_size="12px",
        block_title_text_weight="600",
        block_info_text_size="12px",
        form_gap_width="12px",
        layout_gap="12px",
        input_border_width="1px",
        input_padding="8px 10px",
        input_radius="8px",
        input_text_size="13px",
        checkbox_label_border_width="1px",
        checkbox_label_padding="6px 10px",
        checkbox_label_text_size="13px",
        button_border_width="1px",
        button_large_padding="8px 12px",
        button_large_radius="8px",
        button_large_text_size="13px",
        button_large_text_weight="600",
    )
    # `set` has no dark twin for this one.
    look.color_accent_dark = _ACCENT[1]  # type: ignore[attr-defined]
    return look
