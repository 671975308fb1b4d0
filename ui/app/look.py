"""The app's look: the deck's palette as a Gradio theme, with the page's own styles and script."""

from pathlib import Path
from urllib.parse import quote

import gradio as gr

from ...services.deck.design import PALETTE

_HERE = Path(__file__).parent
_TEAL, _GOLD = (f"#{PALETTE[name]}" for name in ("accent1", "accent4"))

LOGO = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32" aria-hidden="true">'
    f'<rect width="32" height="32" rx="7" fill="{_TEAL}"/>'
    f'<rect x="6" y="13.5" width="20" height="5" rx="1.5" fill="{_GOLD}"/>'
    '<path d="M8 9h16M8 23h10" stroke="#fff" stroke-width="2.4" stroke-linecap="round"/></svg>'
)

# Each of Gradio's colours is one of style.css, which gives it a light and a dark value.
_COLOURS = {
    "body_background_fill": "page",
    "body_text_color": "ink",
    "body_text_color_subdued": "muted",
    "background_fill_primary": "card",
    "background_fill_secondary": "tint",
    "border_color_primary": "rule",
    "border_color_accent": "accent",
    "color_accent_soft": "tint",
    "link_text_color": "accent",
    "link_text_color_hover": "accent",
    "link_text_color_visited": "accent",
    "link_text_color_active": "accent",
    "block_background_fill": "card",
    "block_border_color": "rule",
    "block_title_text_color": "ink",
    "block_label_text_color": "muted",
    "block_label_background_fill": "card",
    "block_info_text_color": "muted",
    "input_background_fill": "card",
    "input_background_fill_focus": "card",
    "input_border_color": "edge",
    "input_border_color_focus": "accent",
    "input_placeholder_color": "muted",
    "checkbox_background_color": "card",
    "checkbox_background_color_selected": "fill",
    "checkbox_border_color": "edge",
    "checkbox_border_color_selected": "fill",
    "checkbox_label_background_fill": "card",
    "checkbox_label_background_fill_hover": "tint",
    "checkbox_label_background_fill_selected": "tint",
    "checkbox_label_border_color": "rule",
    "checkbox_label_border_color_selected": "accent",
    "button_primary_background_fill": "fill",
    "button_primary_background_fill_hover": "fill-hover",
    "button_primary_border_color": "fill",
    "button_primary_border_color_hover": "fill-hover",
    "button_secondary_background_fill": "card",
    "button_secondary_background_fill_hover": "tint",
    "button_secondary_border_color": "edge",
    "button_secondary_border_color_hover": "accent",
    "button_secondary_text_color": "ink",
    "table_border_color": "rule",
    "table_even_background_fill": "card",
    "table_odd_background_fill": "page",
}

THEME = gr.themes.Base(
    primary_hue="teal",
    neutral_hue="slate",
    font=["system-ui", "Segoe UI", "Roboto", "Arial", "sans-serif"],
    font_mono=["ui-monospace", "Consolas", "monospace"],
).set(
    **{name + mode: f"var(--ld-{colour})" for name, colour in _COLOURS.items() for mode in ("", "_dark")},
    color_accent="var(--ld-accent)",
    block_radius="10px",
    button_large_radius="8px",
    button_medium_radius="8px",
    block_title_text_weight="600",
    input_border_width="1px",
    checkbox_label_border_width="1px",
    button_border_width="1px",
    button_large_text_size="15px",
)
CSS = (_HERE / "style.css").read_text(encoding="utf-8")
HEAD = (
    f'<link rel="icon" href="data:image/svg+xml,{quote(LOGO)}">'
    f"<script>{(_HERE / 'page.js').read_text(encoding='utf-8')}</script>"
)
