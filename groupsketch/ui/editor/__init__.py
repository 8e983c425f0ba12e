"""The browser editor's Python side: its Gradio component and the calls that it makes."""
