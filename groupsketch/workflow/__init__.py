"""What the page, the command line and the Python API all call: one module for each job."""
