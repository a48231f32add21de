"""From what a learner typed to a value. Never sees a key.

`answer.read` is the way in. `spelling` makes the text plain, `echoes` drops what repeats the
question, `clauses` cuts it up, and `remarks` picks the answer. In each clause, `sides` parts the
words from the arithmetic, `quantity` works out the value, and `labels` and `direction` judge the
words against what `asked` made of the question. `choice` finds the option that an answer names,
and `gist` judges the words after its letter.
"""
