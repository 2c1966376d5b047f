"""The live preview: a script that runs in real time, and the local page that shows it."""
