"""How a model is shown to a student: an equation, prose, a table or a program's output."""
