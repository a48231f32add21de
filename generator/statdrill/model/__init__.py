"""A regression model: its design and codings, the queries on it, and its fit."""
