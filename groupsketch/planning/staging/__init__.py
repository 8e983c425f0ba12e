"""How each verb is acted out: one function turns a row into the steps that the compiler solves."""
