"""Running a script or a whole microcontroller on chosen inputs: `run`, `preview` and `spawn`."""
