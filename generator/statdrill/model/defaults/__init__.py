"""Fill in what a short template leaves out, from the model and from each part's query."""
