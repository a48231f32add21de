"""An issued assignment, and everything that changes one. Start with `assignment.py`."""
