"""A small dataset of drawn leaves, and a recipe that learns it in seconds."""

from drawing import leaf, saved

CLASSES = {"okra/healthy": {}, "okra/black_spot": {"spots": 7, "spot": (10, 10, 10)}}
RECIPE = """\
format_version: 1
name: okra
passes: [{network: dcnn, options: {convolutions: 3}, size: 48, epochs: 15, batch_size: 8}]
abstention: {precision: 0.8}
"""


def drawn_dataset(folder, classes=CLASSES, **counts):
    """Writes the manifest and recipe.yaml. A count is a number, or a list of one a label."""
    rows, counts = ["path,label,split"], {"train": 24, "val": 10, "test": 2} | counts
    for split, count in counts.items():
        each = count if isinstance(count, list) else [count] * len(classes)
        for (label, looks), own in zip(classes.items(), each, strict=True):
            for _ in range(own):
                name = f"{split}/{label}/{len(rows)}.png"
                saved(folder / name, leaf(seed=len(rows), side=96, **looks)[0])
                rows.append(f"{name},{label},{split}")
    (folder / "manifest.csv").write_text("\n".join(rows))
    (folder / "recipe.yaml").write_text(RECIPE)
    return folder
