"""The steps that methods are made of: beams that find sentences, and passes that rank them."""
