"""Acting clauses out: who goes where, and when."""
