"""Guidance from a prompt: score distillation against a text-to-video model."""
