class LoadError(ValueError): ...


def load(s):
    return list(s) if isinstance(s, (list, tuple)) else [s]


def gather(s):
    return {"meshes": load(s)}
