"""A microcontroller's blocks and wires."""
