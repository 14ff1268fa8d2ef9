class Short:
    def fit(self, strings, labels):
        return self

    def predict(self, strings):
        return [int("a" in string[:2]) for string in strings]
