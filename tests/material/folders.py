from spacy_prereq.material import declared_chains, find, read_entry

TEXT = "A lever is a bar that turns about a fixed point."


def write(folder, files):
    """`files` maps paths to their content, or is a list of paths."""
    for name, content in (files if isinstance(files, dict) else dict.fromkeys(files, TEXT)).items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def ids(paths, **options):
    return [entry.id for entry in find(paths, **options).entries]


def declared(paths, **options):
    """The longest declared order."""
    chains = declared_chains(find(paths, **options), sources(paths, **options))
    return list(max((chain.ids for chain in chains), key=len, default=()))


def sources(paths, **options):
    return [source for entry in find(paths, **options).entries for source in read_entry(entry)]
