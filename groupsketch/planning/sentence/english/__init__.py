"""Reading English: words, phrases and clauses. Nothing here knows the drawing."""
