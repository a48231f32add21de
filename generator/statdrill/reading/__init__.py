"""From what a learner typed to a value. Never sees a key.

`answer.read` is the way in. `scene` and `asked` work out what the problem speaks of and what this
part asks for. `spelling` makes the text plain, `echoes` drops what repeats the question, `clauses`
cuts it up, and `remarks` picks the answer. In each clause, `sides` parts the words from the
arithmetic, `quantity` works out the value, and `labels`, `groups` and `direction` look in the words
for a reason to doubt it. `choice` finds the option that an answer names, and `gist` judges the
words after its letter.
"""
