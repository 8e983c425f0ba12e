"""What a language model is shown and asked."""
