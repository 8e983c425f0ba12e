"""Finding the thing in the drawing that each noun and pronoun means."""
