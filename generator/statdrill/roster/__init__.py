"""Who is in the class: reading a roster, and finding the student that a row names."""
