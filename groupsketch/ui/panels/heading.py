"""The fixed words of a panel. They go into a template, so they are never a visitor's."""

import gradio as gr


def heading(title: str, lead: str) -> None:
    fixed_html(f"<h2>{title}</h2><p>{lead}</p>", "heading")


def hint(text: str, *classes: str) -> gr.HTML:
    return fixed_html(f"<p>{text}</p>", "hint", *classes)


def fixed_html(markup: str, *classes: str) -> gr.HTML:
    return gr.HTML(
        html_template=markup, js_on_load=None, apply_default_css=False, elem_classes=list(classes)
    )
