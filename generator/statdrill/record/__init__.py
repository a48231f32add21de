"""What an assignment stores in `instructor/assignment.db`, and how its folder is written."""
