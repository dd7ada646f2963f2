"""Where Modern Warfare 2, and the IW4x client on top of it, keep their files."""

from iw4l_converter.install.layout import LANGUAGE_FOLDER, Layout

LAYOUT = Layout(
    game="iw4",
    title="Modern Warfare 2",
    # IW4x adds zone/patch, and moves the 32-bit zones that it converts to zone/iw4x/x86.
    zone_folders=(
        "zone/patch",
        "zone/dlc",
        LANGUAGE_FOLDER,
        "zone",
        "zone/iw4x/x86/patch",
        "zone/iw4x/x86/dlc",
        "zone/iw4x/x86/{language}",
        "zone/iw4x/x86",
    ),
    archive_folders=("main", "iw4x", "main/iw4x/x86"),  # IW4x's old place, then its new one.
    shared_zones=("iw4x_team_*", "code_pre_gfx_mp", "code_post_gfx_mp", "iw4x_code_post_gfx_mp", "common_mp"),
    shared_patches=("patch_mp", "iw4x_patch_mp", "iw4x_localized_{language}"),
    map_companions=("{zone}_load", "{zone}_shaders"),
)
