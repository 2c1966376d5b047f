"""What the commands and the Python API do, a module a job. They return data and never print."""
