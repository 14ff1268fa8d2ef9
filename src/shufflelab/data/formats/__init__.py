"""Users' own strings: their files, their labels and the models learned from them."""
