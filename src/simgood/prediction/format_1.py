"""A model of format 1, as one of format 2. The arrays stay as they are.

Format 1 stored each object as the name of its class and all its attributes. The names here are
those of release 6694af2, and have nothing to do with today's classes.
"""

from simgood.prediction.archive import Json

SCALED = "scaling sparse_scaling=sparse"
CLASSES = {  # each with its type, and the keys that it gives: KEY, or KEY=ATTRIBUTE
    "Scaling": ("scaling", "mean centre spread"),
    "SparseScaling": ("sparse_scaling", "factors centre"),
    "Mixture": ("mixture", "logits means log_spreads"),
    "Conversion": ("conversion", "name unit"),
    "Rescaling": ("rescaling", "scale"),
    "Adjustment": ("adjustment", "means projection scale"),
    "Linear": ("linear_on_features", f"{SCALED} radius"),
    "Polynomial": ("polynomial_on_features", f"{SCALED} radius degree"),
    "SquareRoot": ("square_root_on_features", f"{SCALED} radius"),
    "Distance": ("distance_on_features", f"{SCALED} radius"),
    "Gaussian": ("gaussian_on_features", f"{SCALED} centre length is_narrow"),
    "MixtureFisher": ("fisher_on_features", "scaling mixture=model whitening"),
    "Cosine": ("cosine_on_features", "filling=filled"),
    "Tanimoto": ("tanimoto_on_features", "filling=filled"),
    "Jaccard": ("jaccard_on_features", "filling=filled presence=usually_present"),
    "BrayCurtis": ("braycurtis_on_features", "filling=filled"),
    "Manhattan": ("manhattan_on_features", "filling=filled conversion=convert"),
    "Spectrum": ("spectrum_on_sequences", "unknown_letter=unknown k"),
    "Edit": ("edit_on_sequences", "unknown_letter=unknown conversion=convert"),
    "Alignment": ("alignment_on_sequences", "is_protein=protein letters=codes"),
    "MarkovFisher": ("fisher_on_sequences", "letters transitions visits"),
    "Euclidean": ("euclidean_on_series", "conversion=convert"),
    "TimeWarping": ("dtw_on_series", "conversion=convert band"),
    "SavedSimilarity": ("own_similarity", "name takes options rows random_state=rng values"),
    "Transformed": ("transformed", "kernel=inner scale transform"),
    "Transform": ("transform", "name=choice width"),
    "SavedTransform": ("own_transform", "name values"),
    "RawScores": ("raw_scores", "similarity"),
    "Columns": ("columns", ""),
    "ReferenceMap": ("part", "references compare steps"),
    "WeightedVote": ("linear", "coefficients intercept margin"),
    "OneAgainstRest": ("one_against_rest", "count classes=codes rules"),
    "Outline": ("matrix", "name size ids lowest highest corner"),
    "Layout": (
        "layout",
        "kind value_columns=values id_column=ids role_columns=roles pair_columns=pair categories "
        "svmlight_indices=indices is_biological",
    ),
    "Encoding": (
        "input",
        "layout columns=titles has_names transpose width is_sparse kept matrix missing_pairs "
        "score_column row_sizes=sizes",
    ),
}


def translated(tree: Json) -> Json:
    """A file without a model has only the reason, as text."""
    if isinstance(tree, str):
        return tree
    predictor = tree["state"]
    model = predictor["_model"]["state"]
    beside = model["similarities"]["state"]
    parts = zip(beside["maps"], beside["inputs"], beside["factors"], strict=True)
    return {
        "type": "model",
        "name": predictor["similarity"],
        "classes": model["classes"],
        "assessed_inputs": predictor["_assessed"],
        "inputs": _node(predictor["_encodings"]),
        "parts": [_node(part) | {"input": name, "factor": factor} for part, name, factor in parts],
        "rule": _node(model["rule"]),
    }


def _node(node: Json, is_users: bool = False) -> Json:
    """The tuples and dictionaries among the options of a user's code keep their tags."""
    match node:
        case list():
            return [_node(each, is_users) for each in node]
        case {"sparse": [*parts, {"tuple": shape}]}:
            return {"sparse": parts, "shape": shape}
        case {"tuple": _} | {"dict": _} if is_users:
            return {tag: _node(parts, is_users) for tag, parts in node.items()}
        case {"tuple": parts}:
            return _node(parts)
        case {"dict": pairs}:
            return dict(_node(pairs))
        case {"class": name, "state": state}:
            type_, keys = CLASSES[name]
            record = {"type": type_}
            for given in keys.split():
                key, _, attribute = given.partition("=")
                record[key] = _node(state.get(attribute or key), is_users=key == "options")
            return record
    return node
