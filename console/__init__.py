"""Builds the port for the SH-2, and runs it in an emulator."""
