"""Where work runs: the runner, its worker processes, and other copies."""
