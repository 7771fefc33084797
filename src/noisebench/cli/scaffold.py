"""`new` and `folders`."""

from pathlib import Path

from noisebench import catalog, registry, scaffold
from noisebench.cli.output import print_json, print_table
from noisebench.errors import InputError


def new(written: str, into: Path | None, as_json: bool) -> None:
    name = scaffold.checked_name(written)
    folder = (into or scaffold.default_folder(name)).expanduser().resolve()
    files = scaffold.write_scheme(name, folder)
    if as_json:
        print_json({"scheme": name, "folder": str(folder), "files": list(map(str, files))})
        return
    print(f"Wrote a working scheme into {folder}:", *(f"  {path.relative_to(folder)}" for path in files), sep="\n")
    print(f"Every command now finds it, from any folder, through {registry.registry_file()}. Try:")
    print(*(f"  noisebench {command} {name}" for command in ("bench", "estimate", "reproduce")), sep="\n")


def folders(add: Path | None, remove: Path | None, as_json: bool) -> None:
    if remove:
        registry.remove(remove.expanduser().resolve())
    if add:
        folder = add.expanduser().resolve()
        if not any(any(folder.glob(f"{kind}/*/*.toml")) for kind in catalog.PACKAGES):
            raise InputError(f"{folder} holds no manifest: name the folder that has impls/ in it")
        registry.add(folder)
    rows = [
        {
            "folder": str(folder),
            "schemes": [name for name, one in catalog.schemes().items() if one.folder.parent.parent == folder],
            "status": registry.why_unused(folder) or "ok",
        }
        for folder in registry.registered()
    ]
    if as_json:
        print_json(rows)
    elif rows:
        print_table(list(rows[0]), ([str(row["folder"]), " ".join(row["schemes"]), str(row["status"])] for row in rows))
    else:
        print("No folder is registered. `noisebench new NAME` starts one.")
