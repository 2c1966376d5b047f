"""Joining a script and the files that it requires into one Lua program."""
