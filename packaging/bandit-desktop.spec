# PyInstaller's recipe, for every system. build.py runs it.
# The bundle is a folder: that starts quickly, and keeps Qt replaceable as the LGPL asks.

import os
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

sys.path.insert(0, SPECPATH)
from contents import EXCLUDED_MODULES, HIDDEN_MODULES, is_from_system, is_needed
from icons import write_icon
from notices import write_notices
from product import COMMAND, HERE, ROOT, SUMMARY, TITLE, VERSION

work = Path(workpath)
libraries_with_data = ("latex2mathml", "qtawesome", "ziafont", "ziamath")

found = Analysis(
    [str(HERE / "launch.py")],
    pathex=[str(ROOT)],
    hiddenimports=HIDDEN_MODULES,
    excludes=EXCLUDED_MODULES,
    datas=[
        (str(ROOT / "bandit_desktop" / "resources"), "bandit_desktop/resources"),
        *copy_metadata(COMMAND),
        *(entry for library in libraries_with_data for entry in collect_data_files(library)),
    ],
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    # The kernels' cache is named after the sources, and Numba needs the loop to be a real file.
    module_collection_mode={"bandit_desktop": "pyz+py", "bandit_desktop.engine.loop": "py"},
)

# That hook would have matplotlib search for fonts on every launch.
scripts = [entry for entry in found.scripts if entry[0] != "pyi_rth_mplconfig"]
files = [entry for entry in found.binaries + found.datas if is_needed(*entry[:2])]
notices = write_notices(
    work / "licences",
    modules={Path(name).parts[0].partition(".")[0] for name, *_ in found.pure + files},
    libraries=[Path(source) for _, source, _ in files if is_from_system(source)],
)
files += [(f"bandit_desktop/resources/licences/{path.name}", str(path), "DATA") for path in notices]
modules = PYZ(found.pure)


def program(name, **options):
    # In UTF-8 mode, names in any script can be printed to a pipe on Windows too.
    utf8 = [("X utf8", None, "OPTION")]
    return EXE(modules, scripts, utf8, name=name, exclude_binaries=True, upx=False, **options)


if sys.platform == "win32":
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")[:3]), 0)
    words = {"FileDescription": TITLE, "ProductName": TITLE, "ProductVersion": VERSION}
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in words.items()])
    details = {
        "icon": str(write_icon(work / "icon.ico", 256)),
        "version": info.VSVersionInfo(
            info.FixedFileInfo(numbers, numbers),
            [info.StringFileInfo([table]), info.VarFileInfo([info.VarStruct("Translation", [1033, 1200])])],
        ),
    }
    # A Windows program either has a console or has none, so there is one of each.
    programs = [program(TITLE, console=False, **details), program(COMMAND, **details)]
elif sys.platform == "darwin":
    signing = {
        "codesign_identity": os.environ.get("MACOS_SIGNING_IDENTITY") or None,
        "entitlements_file": str(HERE / "macos" / "entitlements.plist"),
    }
    programs = [program(COMMAND, console=False, **signing)]
else:
    programs = [program(COMMAND)]

folder = COLLECT(*programs, files, name=COMMAND, upx=False)

if sys.platform == "darwin":
    identifier = "org.bandit-desktop.app"
    results_type = "org.bandit-desktop.results"
    BUNDLE(
        folder,
        name=f"{TITLE}.app",
        icon=str(write_icon(work / "icon.icns", 1024, margin=0.07)),
        bundle_identifier=identifier,
        version=VERSION,
        info_plist={
            "CFBundleVersion": VERSION,
            "CFBundleGetInfoString": SUMMARY,
            "LSApplicationCategoryType": "public.app-category.education",
            "LSMinimumSystemVersion": "13.0",
            "NSPrincipalClass": "NSApplication",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": f"{TITLE} results",
                    "CFBundleTypeIconFile": "icon.icns",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [results_type],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": results_type,
                    "UTTypeDescription": f"{TITLE} results",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["bandit"]},
                }
            ],
        },
    )
