"""
Is my embedding better than TF-IDF?
===================================

The task is to tell which part of SciPy a function belongs to, from the first line of its docstring.
The embedding here is a small one, learnt without labels from the rest of those docstrings. Put your
own array in its place, such as ``SentenceTransformer(NAME).encode(sentences)``.
"""

from inspect import getdoc, getmembers, isfunction

from scipy import linalg, ndimage, optimize, signal, stats
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

import simgood

sentences, bodies, labels = [], [], []
for module in (linalg, ndimage, optimize, signal, stats):
    for _, function in getmembers(module, isfunction):
        first, _, rest = (getdoc(function) or "").partition("\n")
        if first and rest:
            sentences.append(first)
            bodies.append(rest)
            labels.append(module.__name__)

encoder = make_pipeline(TfidfVectorizer(stop_words="english"), TruncatedSVD(50, random_state=0))
embedding = encoder.fit(bodies).transform(sentences)

# %%
# Both inputs describe the same rows. TF-IDF is fitted inside the folds.

result = simgood.assess(
    {"text": sentences, "embedding": embedding},
    labels,
    kind=["text", "features"],
    similarity="cosine",
    curves=False,
    jobs=1,
)
print(*result.answer, sep="\n")
result.plot().savefig("errors.png", dpi=150)
