"""Language-model priors: the plan schema, the prompts and the providers."""
