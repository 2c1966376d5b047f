"""The rules whose severity a project may set. docs/check.md says what each one finds."""

from typing import Literal

Level = Literal["error", "warning", "off"]

RULES = (
    # About a script's code.
    "argument-count",
    "channel-range",
    "draw-argument",
    "infinite-output",
    "missing-function",
    "nan-output",
    "non-ascii",
    "property-kind",
    "runaway",
    "runtime-error",
    "text-off-screen",
    "undefined-global",
    "unknown-property",
    "unused-callback",
    "wrong-callback",
    # About a project and its builds.
    "left-out",
    "no-callback",
    "no-effect",
    "not-compared",
    "optimizer",
    "stray-output",
)
