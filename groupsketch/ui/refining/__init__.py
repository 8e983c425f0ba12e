"""Where the server runs a refinement: in a worker process, on ZeroGPU or on another copy."""
