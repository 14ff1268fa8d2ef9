"""The statistical-query algorithms of sections 3 and 4 of Chen (2014), and estimators from them."""
