"""Changes prose a few words at a time. Changing bytes would mostly make words that no reader knows."""

from random import Random


class WordMutator:
    def __init__(self, target, mutate_bytes):
        self._seeds, self._mutate_bytes = [seed.split(" ") for seed in target.SEEDS], mutate_bytes

    def __call__(self, data, limit, seed):
        random = Random(seed)
        if random.random() < 0.2:
            return self._mutate_bytes(data, limit)
        words, other = data.decode(errors="ignore").split(" "), random.choice(self._seeds)
        at, start = random.randint(0, len(words)), random.randrange(len(other))
        borrowed = other[start : start + random.choice((0, 1, 1, 2, 3, 6, len(other)))]
        words[at : at + random.choice((0, 0, 1, 1, 2))] = borrowed
        return " ".join(words).encode()[:limit]
